"""Carries protobuf messages to a server and back over ENet. Whatever ends it raises ConnectionError."""

import time
from typing import TYPE_CHECKING, Any, Optional

import enet  # type: ignore[import]
import npcd_pb2  # type: ignore[import]

if TYPE_CHECKING:
    from seal import Seal

PROTOCOL_VERSION = 1
RELIABLE = 0
UNRELIABLE = 1
CHANNELS = 2
IN_CLEAR = b"\x01"
QUITTING = 1
PATIENCE_S = 5.0
LONGEST_WAIT_MS = 50


class Connection:
    def __init__(self, host: str, port: int) -> None:
        self._seal: Optional["Seal"] = None
        self._host = enet.Host(None, 1, CHANNELS, 0, 0)
        self._peer = self._host.connect(enet.Address(host.encode(), port), CHANNELS)
        if self._service(time.monotonic() + PATIENCE_S).type != enet.EVENT_TYPE_CONNECT:
            raise ConnectionError(f"no answer from {host}:{port}")

    def encrypt(self, server_key: bytes) -> None:
        """Seals all that follows. Only this needs PyNaCl."""
        from seal import KeyExchange

        exchange = KeyExchange(server_key)
        self.send(RELIABLE, offer=npcd_pb2.Offer(protocol_version=PROTOCOL_VERSION, public_key=exchange.public_key))
        reply = self.receive(time.monotonic() + PATIENCE_S)
        if reply is None or not reply.HasField("answer"):
            raise ConnectionError("the server did not answer the offer of encryption")
        self._seal = exchange.finish(reply.answer.box, reply.answer.nonce)

    def send(self, channel: int, **body: Any) -> None:
        message = npcd_pb2.ClientMessage(**body).SerializeToString()
        data = self._seal.close(channel, message) if self._seal else IN_CLEAR + message
        flags = enet.PACKET_FLAG_RELIABLE if channel == RELIABLE else 0
        self._peer.send(channel, enet.Packet(data, flags))
        self._host.flush()

    def receive(self, deadline: float) -> Optional[Any]:
        """The next ServerMessage, or None if there is none by that time of `time.monotonic`."""
        while True:
            event = self._service(deadline)
            if event.type == enet.EVENT_TYPE_NONE:
                return None
            if event.type == enet.EVENT_TYPE_DISCONNECT:
                raise ConnectionError("the connection was lost")

            data = self._unwrap(event.channelID, event.packet.data)
            if data is None:
                continue
            message = npcd_pb2.ServerMessage.FromString(data)
            if message.HasField("goodbye"):
                raise ConnectionError(message.goodbye.text)
            return message

    def close(self) -> None:
        self._peer.disconnect_now(QUITTING)

    def _service(self, deadline: float) -> Any:
        """ENet sends nothing again while it waits, so it is never left to wait for long."""
        while True:
            left_ms = max(0, round((deadline - time.monotonic()) * 1000))
            event = self._host.service(min(left_ms, LONGEST_WAIT_MS))
            if event.type != enet.EVENT_TYPE_NONE or left_ms <= LONGEST_WAIT_MS:
                return event

    def _unwrap(self, channel: int, packet: bytes) -> Optional[bytes]:
        if self._seal:
            return self._seal.open(channel, packet)
        return packet[1:] if packet.startswith(IN_CLEAR) else None
