"""What a container talks to, on the loopback of a private network."""

import http.server
import socket
import socketserver
import ssl
import struct
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from system import call

HOST_NAME = "peer.test"
DNS_PORT, DNS_HEADER_BYTES, TYPE_A = 53, 12, 1


class NameAnswerer(socketserver.BaseRequestHandler):
    """Every name is 127.0.0.1."""

    def handle(self) -> None:
        query, port = self.request
        question = query[DNS_HEADER_BYTES:]
        name_bytes = question.index(0) + 1
        kind = struct.unpack_from("!H", question, name_bytes)[0]
        record = struct.pack("!HHHIH", 0xC000 | DNS_HEADER_BYTES, TYPE_A, 1, 60, 4) + socket.inet_aton("127.0.0.1")
        records = [record] if kind == TYPE_A else []
        header = query[:2] + struct.pack("!5H", 0x8180, 1, len(records), 0, 0)
        port.sendto(header + question[: name_bytes + 4] + b"".join(records), self.client_address)


class Greeter(http.server.BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b'{"greeting": "hello"}')

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def running(server: socketserver.BaseServer) -> Iterator[None]:
    with server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield
        finally:
            server.shutdown()


@contextmanager
def named_https_server(certificate: Path) -> Iterator[str]:
    """Makes a certificate, and gives a URL whose host only the name server at 127.0.0.1 knows."""
    key = certificate.with_suffix(".key")
    subject = ["-subj", f"/CN={HOST_NAME}", "-addext", f"subjectAltName=DNS:{HOST_NAME}"]
    call("openssl", "req", "-x509", "-newkey", "rsa:2048", "-noenc", "-keyout", key, "-out", certificate, *subject)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    web = socketserver.TCPServer(("127.0.0.1", 0), Greeter)
    web.socket = context.wrap_socket(web.socket, server_side=True)
    with running(web), running(socketserver.UDPServer(("127.0.0.1", DNS_PORT), NameAnswerer)):
        yield f"https://{HOST_NAME}:{web.server_address[1]}"
