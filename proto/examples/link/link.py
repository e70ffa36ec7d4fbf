"""One connection to npcd's link. Whatever ends it raises ConnectionError."""

import hmac
import select
import socket
import struct
import time
from pathlib import Path
from typing import Any, Optional

import link_pb2  # type: ignore[import]

VERSION = 1
SIZE = struct.Struct(">I")
PATIENCE_S = 30.0
STARTING_S = 5.0


class Goodbye(ConnectionError):
    """npcd said why it was closing the connection."""

    def __init__(self, message: Any) -> None:
        super().__init__(message.text)
        self.reason: str = link_pb2.Goodbye.Reason.Name(message.reason)


def read_secret(path: str) -> bytes:
    return Path(path).read_bytes().partition(b"\n")[0].strip()


def value_of(key: Any) -> Any:
    """That of a Key, or None if it has none."""
    kind = key.WhichOneof("value")
    return getattr(key, kind) if kind else None


class Link:
    def __init__(self, address: str, secret: bytes, role: str, epoch: int = 0) -> None:
        host, port = address.rsplit(":", 1)
        self._received = bytearray()
        self.socket = socket.create_connection((host, int(port)), timeout=PATIENCE_S)
        try:
            self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            proof = hmac.digest(secret, self.expect().challenge.nonce, "sha256")
            self.send(hello={"version": VERSION, "role": role, "proof": proof, "epoch": epoch})
            self.welcome = self.expect().welcome
        except OSError:
            self.close()
            raise

    def close(self) -> None:
        self.socket.close()

    def send(self, **body: Any) -> None:
        """Takes one field of a ToNpcd. A dictionary may stand for any message in it."""
        message = link_pb2.ToNpcd(**body).SerializeToString()
        self.socket.sendall(SIZE.pack(len(message)) + message)

    def receive(self, timeout_s: float) -> Optional[Any]:
        """The next FromNpcd, or None if none comes in that time."""
        deadline = time.monotonic() + timeout_s
        while (message := self._take()) is None:
            if not select.select([self.socket], [], [], max(deadline - time.monotonic(), 0))[0]:
                return None
            data = self.socket.recv(1 << 16)
            if not data:
                raise ConnectionError("npcd closed the connection")
            self._received += data
        if message.HasField("goodbye"):
            raise Goodbye(message.goodbye)
        return message

    def expect(self) -> Any:
        message = self.receive(PATIENCE_S)
        if message is None:
            raise ConnectionError("npcd does not answer")
        return message

    def _take(self) -> Optional[Any]:
        if len(self._received) < SIZE.size:
            return None
        start = SIZE.size
        end = start + SIZE.unpack_from(self._received)[0]
        if len(self._received) < end:
            return None
        message = link_pb2.FromNpcd.FromString(bytes(self._received[start:end]))
        del self._received[:end]
        return message


def connect_controller(address: str, secret_file: str, is_lock_step: bool) -> Link:
    """Waits a little for an npcd that is still starting, and takes only one of the kind that is wanted."""
    secret = read_secret(secret_file)
    give_up_at = time.monotonic() + STARTING_S
    while True:
        try:
            link = Link(address, secret, "CONTROLLER")
            break
        except ConnectionRefusedError:
            if time.monotonic() > give_up_at:
                raise ConnectionError(f"nothing listens on {address}; start npcd first") from None
            time.sleep(0.1)
    if link.welcome.is_lock_step != is_lock_step:
        link.close()
        wanted, found = ("train", "serve") if is_lock_step else ("serve", "train")
        raise ConnectionError(f"{address} is an `npcd {found}`, and this needs an `npcd {wanted}`")
    return link
