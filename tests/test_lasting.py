"""Private desktops that last, and watching one over VNC."""

import json
import socket
import struct
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import command, eventually, outcome
from cryptography.hazmat.decrepit.ciphers.algorithms import TripleDES
from cryptography.hazmat.primitives.ciphers import Cipher, modes

from surehand.desktop.linux import lasting
from surehand.desktop.linux.keeper import MARK, members


@pytest.fixture
def work():
    assert outcome("desktops", "start", "work")[0] == 0
    yield lasting.find("work").environment({})[MARK]
    for each in lasting.running():
        each.stop()


def log_in(port, password):
    """As a VNC viewer does. Gives the connection, or None if the password is refused."""
    wire = socket.create_connection(("127.0.0.1", port)).makefile("rwb")

    def exchange(data, length):
        wire.write(data)
        wire.flush()
        return wire.read(length)

    assert wire.read(12).startswith(b"RFB")
    assert wire.read(exchange(b"RFB 003.008\n", 1)[0]) == b"\2", "A password is not the only way in."
    key = bytes(int(f"{byte:08b}"[::-1], 2) for byte in password.encode())
    response = Cipher(TripleDES(key * 3), modes.ECB()).encryptor().update(exchange(b"\2", 16))
    if exchange(response, 4) != bytes(4):
        return None
    assert struct.unpack(">HH", exchange(b"\1", 4)) == (1600, 1000)
    return wire


def test_separate_commands_share_a_desktop_that_a_person_can_take_over(work, tmp_path):
    (note := tmp_path / "note.txt").touch()
    assert outcome("run", "--desktop", "work", f'Open mousepad {note}; type "agent "')[0] == 0
    assert [each["name"] for each in outcome("desktops")[1]["desktops"]] == ["work"]
    assert "running already" in outcome("desktops", "start", "work")[1]["error"]

    watching = [sys.executable, "-m", "surehand", "desktops", "watch", "work", "--json"]
    with subprocess.Popen(watching, stdout=subprocess.PIPE) as watch:
        try:
            vnc = json.loads(watch.stdout.readline())
            sockets = [line.split() for v in ("tcp", "tcp6") for line in Path("/proc/net", v).read_text().splitlines()]
            listening = [each[1] for each in sockets if each[1].endswith(f":{vnc['port']:04X}") and each[3] == "0A"]
            assert listening == [f"0100007F:{vnc['port']:04X}"]
            assert not log_in(vnc["port"], "a guess!")
            viewer = log_in(vnc["port"], vnc["password"])
            viewer.write(b"".join(struct.pack(">BBxxI", 4, down, key) for key in b"person" for down in (1, 0)))
            viewer.flush()
            steps = ['Wait for "agent person"', "Press Ctrl+S"]
            assert outcome("run-plan", "-", "--desktop", "work", stdin=json.dumps(steps))[0] == 0
        finally:
            watch.terminate()
    assert eventually(note.read_text) == "agent person"
    with pytest.raises(ConnectionRefusedError):
        log_in(vnc["port"], vnc["password"])

    assert command("desktops", "stop", "work").returncode == 0
    assert not members(work, set()) and not Path(work).exists()
    code, said = outcome("look", "--desktop", "work")
    assert code == 2 and "surehand desktops start work" in said["error"]


def test_a_desktop_that_ended_with_its_machine_leaves_its_name_free(work):
    folder = lasting.find("work").folder
    (folder / "keeper").write_text("\n")
    eventually(lambda: not lasting.running())
    assert folder.exists()
    assert outcome("desktops", "start", "work")[0] == 0


def test_a_name_is_no_path():
    assert "cannot name a desktop" in outcome("desktops", "stop", "../..")[1]["error"]
