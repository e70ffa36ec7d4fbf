"""Encrypts a session, as the Encryption section of docs/protocol.md describes."""

import struct
from typing import Optional

from nacl import bindings
from nacl.exceptions import CryptoError

RELIABLE = 0
SEALED = 2  # the first byte of a packet is this plus its channel
LONGEST_VARINT = 10


def encode_varint(number: int) -> bytes:
    encoded = bytearray()
    while number >= 0x80:
        encoded.append(number & 0x7F | 0x80)
        number >>= 7
    encoded.append(number)
    return bytes(encoded)


def decode_varint(data: bytes) -> Optional[tuple[int, int]]:
    """The number at the start of `data` and how many bytes it takes, if there is one of 64 bits."""
    number = 0
    for i, byte in enumerate(data[:LONGEST_VARINT]):
        number |= (byte & 0x7F) << (7 * i)
        if byte < 0x80:
            return (number, i + 1) if number < 2**64 else None
    return None


def nonce(channel: int, counter: int) -> bytes:
    return struct.pack("<IQ", channel, counter)


class Seal:
    """The keys and counters of one connection."""

    def __init__(self, send_key: bytes, receive_key: bytes) -> None:
        self._send_key = send_key
        self._receive_key = receive_key
        self._sent = [0, 0]
        self._received = [0, 0]

    def close(self, channel: int, message: bytes) -> bytes:
        self._sent[channel] += 1
        counter = self._sent[channel]
        header = bytes([SEALED + channel]) + encode_varint(counter)
        return header + bindings.crypto_aead_chacha20poly1305_ietf_encrypt(
            message, header, nonce(channel, counter), self._send_key
        )

    def open(self, channel: int, packet: bytes) -> Optional[bytes]:
        """The message, or None for a packet that is forged or replayed."""
        varint = decode_varint(packet[1:])
        if varint is None or packet[0] != SEALED + channel:
            return None
        counter, length = varint
        header = packet[: 1 + length]
        body = packet[1 + length :]
        if counter <= self._received[channel] or len(body) < bindings.crypto_aead_chacha20poly1305_ietf_ABYTES:
            return None

        try:
            message = bindings.crypto_aead_chacha20poly1305_ietf_decrypt(
                body, header, nonce(channel, counter), self._receive_key
            )
        except CryptoError:
            return None

        if channel == RELIABLE and counter != self._received[channel] + 1:
            raise ConnectionError("a reliable message was taken out on its way")
        self._received[channel] = counter
        return message


class KeyExchange:
    """The client's half: `public_key` goes in the Offer, and the Answer comes to `finish`."""

    def __init__(self, server_key: bytes) -> None:
        self._server_key = server_key
        self.public_key, self._secret_key = bindings.crypto_kx_keypair()

    def finish(self, box: bytes, box_nonce: bytes) -> Seal:
        try:
            their_key = bindings.crypto_box_open(box, box_nonce, self._server_key, self._secret_key)
            receive_key, send_key = bindings.crypto_kx_client_session_keys(self.public_key, self._secret_key, their_key)
        except CryptoError as error:
            raise ConnectionError("the server does not have the key that it should") from error
        return Seal(send_key, receive_key)
