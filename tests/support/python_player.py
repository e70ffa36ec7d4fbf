"""The Python example client, with its messages compiled, for tests that need a player who does as told."""

import subprocess
import sys
import tempfile

from product import ROOT

EXAMPLE = ROOT / "proto/examples/python"
GENERATED = tempfile.TemporaryDirectory()
subprocess.run(["protoc", f"--python_out={GENERATED.name}", "npcd.proto"], cwd=ROOT / "proto", check=True)
sys.path += [str(EXAMPLE), GENERATED.name]

import client  # noqa: E402

Client = client.Client
