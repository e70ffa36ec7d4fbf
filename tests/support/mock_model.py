"""An endpoint on loopback that speaks the chat completions API, and answers as a test tells it to."""

import json
import queue
import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Optional


@dataclass
class Response:
    body: bytes = b""
    status: int = 200  # 0 hangs up
    headers: dict[str, str] = field(default_factory=dict)
    held_until: Optional[threading.Event] = None


@dataclass
class Request:
    path: str
    headers: dict[str, str]
    body: Any


def completion(content: Optional[str], finish_reason: str = "stop", refusal: Optional[str] = None) -> Response:
    message = {"role": "assistant", "content": content, "refusal": refusal}
    choices = [{"index": 0, "message": message, "finish_reason": finish_reason}]
    body = {"id": "chatcmpl-1", "object": "chat.completion", "created": 0, "model": "mock", "choices": choices}
    return Response(json.dumps(body).encode())


def says(line: str, intent: Optional[str] = None, **arguments: object) -> Response:
    return completion(json.dumps({"intent": intent and {"name": intent, "arguments": arguments}, "line": line}))


def error(status: int, message: str, headers: Optional[dict[str, str]] = None) -> Response:
    body = {"error": {"message": message, "type": "error", "param": None, "code": None}}
    return Response(json.dumps(body).encode(), status, headers or {})


class MockModel(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.responses: "queue.SimpleQueue[Response]" = queue.SimpleQueue()
        self.requests: list[Request] = []


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: MockModel

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        response = says("As you like.") if self.server.responses.empty() else self.server.responses.get()
        self.server.requests.append(Request(self.path, dict(self.headers), body))
        if response.held_until:
            response.held_until.wait()
        if response.status == 0:
            self.close_connection = True
            return
        self.send_response(response.status)
        usual = {"Content-Type": "application/json", "Content-Length": str(len(response.body))}
        for name, value in (usual | response.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(response.body)

    def handle(self) -> None:
        with suppress(OSError):  # npcd hangs up on what is late or huge
            super().handle()

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def mock_model(certificate: Optional[Path] = None) -> Iterator[MockModel]:
    """The certificate's file has its key too."""
    with MockModel() as server:
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
            server.url = server.url.replace("http", "https")
        thread = threading.Thread(target=server.serve_forever, args=[0.05])
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
