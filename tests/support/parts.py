"""Takes checkpoints and recordings apart, and puts them together again with true checksums."""

import ctypes
import struct
from pathlib import Path
from typing import Any

CONTENT, TICKS, END = 2, 4, 6
HEADER = struct.Struct("<IQqQQQI")
XXHASH, ZSTD = ctypes.CDLL("libxxhash.so.0"), ctypes.CDLL("libzstd.so.1")
XXHASH.XXH3_64bits.restype = ctypes.c_uint64


def checksum(data: bytes) -> int:
    return int(XXHASH.XXH3_64bits(data, ctypes.c_size_t(len(data))))


def unpack(path: Path) -> tuple[bytes, list[list[Any]]]:
    """The start, and each part as [kind, tick, date, body], by docs/replay.md alone."""
    data, at, parts = path.read_bytes(), 12, []
    while at < len(data):
        kind, tick, date, size, plain_size, _, _ = HEADER.unpack_from(data, at)
        body = data[at + HEADER.size : at + HEADER.size + size]
        if plain_size:
            plain = ctypes.create_string_buffer(plain_size)
            ZSTD.ZSTD_decompress(plain, ctypes.c_size_t(plain_size), body, ctypes.c_size_t(size))
            body = plain.raw
        parts.append([kind, tick, date, body])
        at += HEADER.size + size
    return data[:12], parts


def pack(path: Path, start: bytes, parts: list[list[Any]]) -> None:
    for kind, tick, date, body in parts:
        header = HEADER.pack(kind, tick, date, len(body), 0, checksum(body), 0)[:-4]
        start += header + struct.pack("<I", checksum(header) & 0xFFFFFFFF) + body
    path.write_bytes(start)
