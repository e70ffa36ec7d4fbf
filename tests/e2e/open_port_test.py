"""Tokens, keys and kicks as an operator and a backend use them, and a server among peers that misbehave."""

import base64
import hashlib
import hmac
import json
import random
import signal
import socket
import struct
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import enet
from product import ANY_PORTS, ROOT, fetch, finish, run, serving, start, wait_for

SECRET, NEXT_SECRET = "s" * 32, "n" * 40
WELCOME, GOODBYE = 1, 3


def encoded(data):
    return base64.urlsafe_b64encode(data).rstrip(b"=")


def issue(secret, player):
    """As any backend would."""
    claims = {"sub": player, "aud": "npcd", "exp": time.time() + 60}
    signed = b".".join(encoded(json.dumps(part).encode()) for part in ({"alg": "HS256"}, claims))
    return (signed + b"." + encoded(hmac.digest(secret.encode(), signed, hashlib.sha256))).decode()


def field(number, data):
    return bytes([number << 3 | 2, len(data) & 0x7F | 0x80, len(data) >> 7]) + data


class Peer:
    """Just enough of a client to say hello and hear the answer."""

    def __init__(self, port, token=""):
        self.host = enet.Host(None, 1, 2, 0, 0)
        self.peer = self.host.connect(enet.Address(b"127.0.0.1", port), 2)
        self.hello = b"\x01" + field(1, b"\x08\x01" + field(3, token.encode()))
        self.heard = {}

    def poll(self):
        event = self.host.service(20)
        while event.type != enet.EVENT_TYPE_NONE:
            if event.type == enet.EVENT_TYPE_CONNECT:
                self.peer.send(0, enet.Packet(self.hello, enet.PACKET_FLAG_RELIABLE))
            elif event.type == enet.EVENT_TYPE_RECEIVE:
                self.heard[event.packet.data[1] >> 3] = event.packet.data
            event = self.host.service(0)

    def hear(self, *kinds):
        wait_for(lambda: self.poll() or any(kind in self.heard for kind in kinds), "an answer")
        return self.heard.get(GOODBYE, b"welcome")


def answer_to(server, token=""):
    return Peer(server.port, token).hear(WELCOME, GOODBYE)


class Secrets(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.secret = self.folder / "secret.txt"
        self.secret.write_text(SECRET + "\n")

    def test_tokens_from_a_backend_or_from_npcd_are_good_once(self):
        with serving("--npcs", 1, env={"NPCD_TOKEN_SECRET": SECRET}) as server:
            ours = run("token", "zoë", "--token-secret-file", self.secret).stdout.strip()
            for token in (issue(SECRET, "ann"), ours):
                self.assertEqual(answer_to(server, token), b"welcome")
                self.assertIn(b"has been used", answer_to(server, token))
            self.assertIn(b"needs a join token", answer_to(server))
            other = run("token", "--audience", "eu-2", env={"NPCD_TOKEN_SECRET_FILE": str(self.secret)}).stdout.strip()
            self.assertIn(b"another server", answer_to(server, other))
            self.assertEqual([player["player"] for player in server.get("/v1/players")["players"]], ["ann", "zoë"])
            self.assertEqual(server.get("/v1/status")["network"]["goodbyes"]["bad_token"], 4)
        self.assertNotIn(SECRET, server.log + server.banner)

    def test_a_secret_is_changed_by_a_reload_and_a_bad_file_changes_nothing(self):
        def reload_with(text):
            self.secret.write_bytes(text.encode())
            self.assertEqual(fetch(server.admin_port, "/v1/reload", "POST")[0], 200)
            return [answer_to(server, issue(secret, "ann")) == b"welcome" for secret in (SECRET, NEXT_SECRET)]

        with serving("--npcs", 1, "--token-secret-file", self.secret) as server:
            self.assertEqual(reload_with(SECRET), [True, False])
            self.assertEqual(reload_with(f"\ufeff{NEXT_SECRET} \r\n\r\n{SECRET}\r\n"), [True, True])
            self.assertEqual(reload_with(NEXT_SECRET), [False, True])
            self.assertEqual(reload_with(""), [False, True])
        self.assertIn("the old secrets are kept", server.log)

    def test_a_key_is_made_once_for_its_owner_and_makes_encryption_a_must(self):
        file = self.folder / "server.key"
        public = run("key", file).stdout.strip()
        self.assertEqual((run("key", file).stdout.strip(), file.stat().st_mode & 0o777), (public, 0o600))
        with serving("--npcs", 1, "--server-key-file", file) as server:
            self.assertIn(public, server.banner)
            self.assertIn(b"only encrypted", answer_to(server))
        self.assertIn("not a server's secret key", run("serve", *ANY_PORTS, env={"NPCD_SERVER_KEY": public}).stderr)

    def test_a_secret_that_will_not_do_stops_the_server(self):
        for text, message in [("short", "under 32 bytes"), ("", "is empty"), ("\n".join([SECRET] * 3), "at most 2")]:
            done = run("serve", *ANY_PORTS, env={"NPCD_TOKEN_SECRET": text})
            self.assertEqual(done.returncode, 1)
            self.assertIn(message, done.stderr)
        self.secret.write_bytes(bytes(range(128, 192)))
        self.assertIn("not plain text", run("token", "--token-secret-file", self.secret).stderr)
        self.assertIn("cannot read", run("serve", *ANY_PORTS, "--token-secret-file", self.folder / "gone").stderr)
        self.assertIn("no secret to sign with", run("token").stderr)

    def test_a_kick_reaches_the_player(self):
        with serving("--npcs", 1, "--token-secret-file", self.secret) as server:
            peer = Peer(server.port, issue(SECRET, "ann b"))
            peer.hear(WELCOME)
            self.assertEqual(fetch(server.admin_port, "/v1/kick?player=bo", "POST")[0], 404)
            self.assertEqual(fetch(server.admin_port, "/v1/kick", "POST")[0], 400)
            self.assertEqual(fetch(server.admin_port, "/v1/kick?player=ann%20b")[0], 405)
            status, _ = fetch(server.admin_port, "/v1/kick?player=ann%20b&reason=Go%20home&redirect=b:7", "POST")
            self.assertEqual(status, 200)
            self.assertRegex(peer.hear(GOODBYE), b"(?s)Go home.*b:7")
            wait_for(lambda: server.get("/v1/status")["players"] == 0, "the avatar to go")


class Stranger:
    """Speaks ENet by hand, to a server on loopback, so that it can say what no real client would."""

    def __init__(self, port, generator):
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.connect(("127.0.0.1", port))
        self.socket.settimeout(1)
        self.generator = generator
        self.header = None

    def ask(self):
        terms = (0, 0xFF, 0xFF, 1400, 32768, 2, 0, 0, 5000, 2, 2, self.generator.getrandbits(32), 0)
        self.socket.send(struct.pack(">HHBBH", 0x8FFF, 0, 0x82, 0xFF, 1) + struct.pack(">HBB10I", *terms))

    def connect(self):
        while not self.header:
            self.ask()
            try:
                _, sent, _, _, sequence, number, _, session = struct.unpack_from(">HHBBHHBB", self.socket.recv(4096))
            except TimeoutError:
                continue
            self.header = struct.pack(">HH", 0x8000 | session << 12 | number, 0)
            self.socket.send(self.header + struct.pack(">BBHHH", 1, 0xFF, 0, sequence, sent))

    def send_fragments(self, first):
        """Each claims to be one of a million, for which ENet would keep 128 KB."""
        numbers = range(first, first + 30)
        commands = (struct.pack(">BBHHHIIII", 0x88, 0, n, n, 1, 1 << 20, 0, 1, 0) + b"x" for n in numbers)
        self.socket.send(self.header + b"".join(commands))

    def send_out_of_turn(self, first):
        self.socket.send(self.header + b"".join(struct.pack(">BBHH", 0x86, 0, n, 0) for n in range(first, first + 200)))

    def send_noise(self):
        self.socket.send(self.header + self.generator.randbytes(self.generator.randrange(200)))


def resident_mb(process):
    return int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * 4096 / 1e6


class Strangers(unittest.TestCase):
    def misbehave(self, port, generator):
        strangers = [Stranger(port, generator) for _ in range(10)]
        for stranger in strangers:
            stranger.connect()
        for round_number in range(10):
            for stranger in strangers:
                stranger.send_fragments(10 + 30 * round_number)
                stranger.send_out_of_turn(1000 + 200 * round_number)
                stranger.send_noise()
                stranger.ask()
            time.sleep(0.03)
        for stranger in strangers:
            stranger.socket.close()

    def test_players_play_on_and_newcomers_get_in_while_strangers_misbehave(self):
        generator = random.Random(1)
        # A sanitizer would hold on to freed memory, and that is not the server's doing.
        no_quarantine = {"ASAN_OPTIONS": "quarantine_size_mb=1"}
        with serving("--npcs", 50, "--max-players", 8, "--handshake-time", "1s", env=no_quarantine) as server:
            bots = start("bots", "--connect", f"127.0.0.1:{server.port}", "--players", 4, "--seconds", 50, "--json")
            try:
                wait_for(lambda: server.get("/v1/status")["players"] == 4, "the players")
                before_mb = resident_mb(server.process)
                for _ in range(6):
                    self.misbehave(server.port, generator)
                self.assertLess(resident_mb(server.process) - before_mb, 10)
                self.assertEqual(answer_to(server), b"welcome")
                network = server.get("/v1/status")["network"]
                self.assertGreater(network["strangers_dropped"], 300)
                self.assertGreater(network["dropped_datagrams"], 1000)
            finally:
                bots.send_signal(signal.SIGINT)
                report = json.loads(finish(bots).stdout)
            self.assertEqual((report["connected"], report["dropped"], report["desyncs"]), (4, 0, 0))
            wait_for(lambda: server.get("/v1/status")["network"]["connections"] == 0, "the strangers to be let go")


class Golden(unittest.TestCase):
    def test_the_golden_bytes_are_what_the_schema_gives(self):
        printed = subprocess.check_output([ROOT / "tests/golden/write.py"], text=True)
        self.assertEqual(printed, (ROOT / "tests/golden/wire_v1.txt").read_text())


if __name__ == "__main__":
    unittest.main()
