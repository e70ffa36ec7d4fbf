"""
Stands in for the Agones sidecar, on loopback.

It is as strict as the real one about methods, paths and bodies. Where Agones' swagger files are at hand, it also checks
every request and every answer against them.
"""

import copy
import json
import re
import socket
import threading
from dataclasses import dataclass
from datetime import datetime, timezone
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Optional

import jsonschema  # type: ignore[import]

from product import DATA

SWAGGER_FILES = [DATA / "agones/sdk.swagger.json", DATA / "agones/beta.swagger.json"]
STATES = {"/ready": "Ready", "/allocate": "Allocated", "/shutdown": "Shutdown"}
NAME = "fleet-x7k2p-9qdzm"


def has_swagger() -> bool:
    return all(path.exists() for path in SWAGGER_FILES)


def closed(schema: Any) -> Any:
    """A swagger file lets any other property through, and the sidecar would ignore it."""
    if isinstance(schema, list):
        return [closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    result = {key: closed(value) for key, value in schema.items() if key != "required"}
    if result.get("type") == "object":
        result.setdefault("additionalProperties", False)
    return result


@cache
def swaggers() -> list[Any]:
    return [closed(json.loads(path.read_text())) for path in SWAGGER_FILES]


def check_against_swagger(method: str, path: str, body: Any, answer: Any) -> None:
    for swagger in swaggers():
        for pattern, operations in swagger["paths"].items():
            operation = operations.get(method.lower())
            if operation and re.fullmatch(re.sub(r"\{.*?\}", "[^/:]+", pattern), path):
                bodies = [it["schema"] for it in operation.get("parameters", []) if it["in"] == "body"]
                definitions = {"definitions": swagger["definitions"]}
                jsonschema.validate(body, {**definitions, **bodies[0]} if bodies else {"type": "null"})
                jsonschema.validate(answer, {**definitions, **operation["responses"]["200"]["schema"]})
                return
    raise AssertionError(f"the swagger files have no {method} {path}")


@dataclass
class Call:
    method: str
    path: str
    body: Any


class Sidecar:
    """Its port is taken from the start, and refuses connections until listen()."""

    def __init__(self, has_counter: bool = True) -> None:
        self.calls: list[Call] = []
        self.faults: list[str] = []
        self.hangs: set[str] = set()  # the next call to each of these paths is never answered
        self.deaf_to: set[str] = set()  # the same, but it has its effect
        self.forgets: set[str] = set()  # the next is answered, but has no effect, as if the sidecar had restarted
        self.ready_annotations: dict[str, str] = {}  # as they were when it was first Ready
        counters = {"players": {"count": "0", "capacity": "1000"}} if has_counter else {}
        self.game_server: Any = {
            "object_meta": {"name": NAME, "namespace": "default", "annotations": {}},
            "status": {"state": "Scheduled", "counters": counters},
        }
        self.changed = threading.Condition()
        self.is_closed = False
        self._is_listening = False
        self._server = Listener(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self._server.sidecar = self
        self._server.server_bind()

    def __enter__(self) -> "Sidecar":
        return self

    def __exit__(self, *_: object) -> None:
        with self.changed:
            self.is_closed = True
            self.changed.notify_all()
        if self._is_listening:
            self._server.shutdown()
        self._server.server_close()
        if self.faults:
            raise AssertionError("\n".join(self.faults))

    @property
    def variables(self) -> dict[str, str]:
        return {"AGONES_SDK_HTTP_PORT": str(self._server.server_port)}

    @property
    def state(self) -> str:
        return str(self.game_server["status"]["state"])

    @property
    def players(self) -> tuple[int, int]:
        counter = self.game_server["status"]["counters"]["players"]
        return int(counter["count"]), int(counter["capacity"])

    def listen(self) -> "Sidecar":
        self._server.server_activate()
        self._is_listening = True
        threading.Thread(target=self._server.serve_forever, args=(0.05,)).start()
        return self

    def count(self, path: str) -> int:
        return sum(call.path == path for call in self.calls)

    def allocate(self, annotations: Optional[dict[str, str]] = None) -> dict[str, str]:
        """As the allocation service does. Returns the annotations that its answer would have."""
        stamp = {"agones.dev/last-allocated": datetime.now(timezone.utc).isoformat()}
        with self.changed:
            assert self.state in ("Ready", "Allocated"), f"a server that is {self.state} cannot be allocated"
            self.game_server["object_meta"]["annotations"].update(stamp | (annotations or {}))
            self.game_server["status"]["state"] = "Allocated"
            self.changed.notify_all()
            return dict(self.game_server["object_meta"]["annotations"])

    def answer(self, call: Call) -> tuple[int, Any]:
        annotations, status = self.game_server["object_meta"]["annotations"], self.game_server["status"]
        if call.method != "GET" and not isinstance(call.body, dict):
            self.faults.append(f"{call} has no JSON object for a body")
            return 400, {"code": 3, "message": "bad body"}
        if call.path in self.forgets:
            self.forgets.remove(call.path)
        elif call.method == "POST" and call.path in STATES:
            status["state"] = STATES[call.path]
            if call.path == "/ready" and not self.ready_annotations:
                self.ready_annotations = dict(annotations)
        elif (call.method, call.path) == ("PUT", "/metadata/annotation"):
            annotations["agones.dev/sdk-" + call.body["key"]] = call.body["value"]
        elif (call.method, call.path) == ("PATCH", "/v1beta1/counters/players"):
            return self._set_counter(call.body)
        elif (call.method, call.path) == ("GET", "/gameserver"):
            return 200, copy.deepcopy(self.game_server)
        elif (call.method, call.path) != ("POST", "/health"):
            self.faults.append(f"there is no {call}")
            return 404, {"code": 5, "message": "Not Found"}
        return 200, {}

    def _set_counter(self, body: Any) -> tuple[int, Any]:
        counter = self.game_server["status"]["counters"].get("players")
        if counter is None:
            return 500, {"code": 2, "message": "counter not found: players"}
        wanted = {**counter, **body}
        if not all(isinstance(it, str) for it in body.values()) or int(wanted["count"]) > int(wanted["capacity"]):
            self.faults.append(f"the counter cannot be {body}")
            return 400, {"code": 11, "message": "out of range"}
        counter.update(body)
        return 200, {"name": "players", **counter}

    def check(self, call: Call, answer: Any) -> None:
        try:
            if has_swagger():
                check_against_swagger(call.method, call.path, call.body, answer)
        except (AssertionError, jsonschema.ValidationError) as error:
            self.faults.append(f"{call}: {error}")


class Listener(ThreadingHTTPServer):
    sidecar: Sidecar


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: Listener

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def handle(self) -> None:
        try:
            super().handle()
        except ConnectionError:
            pass

    def serve(self) -> None:
        sidecar = self.server.sidecar
        text = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        call = Call(self.command, self.path, json.loads(text) if text else None)
        with sidecar.changed:
            sidecar.calls.append(call)
            if call.path in sidecar.hangs:
                sidecar.hangs.remove(call.path)
                return self.hang()
            if (call.method, call.path) == ("GET", "/watch/gameserver"):
                return self.watch(call)
            status, answer = sidecar.answer(call)
            sidecar.changed.notify_all()
            if call.path in sidecar.deaf_to:
                sidecar.deaf_to.remove(call.path)
                return self.hang()
        if status == 200:
            sidecar.check(call, answer)
        body = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = do_PATCH = serve

    def hang(self) -> None:
        self.close_connection = True
        self.server.sidecar.changed.wait_for(lambda: self.server.sidecar.is_closed)

    def watch(self, call: Call) -> None:
        """Each line is sent in two pieces, as a network may deliver it."""
        sidecar = self.server.sidecar
        self.close_connection = True
        self.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        while not sidecar.is_closed:
            told = copy.deepcopy(sidecar.game_server)
            sidecar.check(call, {"result": told})
            line = json.dumps({"result": told}).encode() + b"\n"
            for piece in (line[:40], line[40:]):
                self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))
            sidecar.changed.wait_for(lambda: sidecar.is_closed or sidecar.game_server != told)
