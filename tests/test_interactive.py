"""A person at a real terminal: accepting the plan, interrupting, following up, answering and taking over."""

import os
import pty
import select
import signal
import subprocess
import sys

from conftest import eventually
from test_agents import OPEN, SAVE, model, note, says  # noqa: F401


def test_a_run_is_interrupted_and_the_next_request_builds_on_it(note, tmp_path, monkeypatch):  # noqa: F811
    never = {"instruction": 'Wait for "never"', "timeout": 100}
    asking = ("Ask me for the month as month", "Ask me to sign in", 'Type " {month}"', SAVE)
    again = says("CONTINUE", window=1, subtask="Add the month", ends_request=True)
    ours, theirs = pty.openpty()
    shown = bytearray()

    def after(prompt, keys=""):
        def seen():
            if select.select([ours], [], [], 0.1)[0]:
                shown.extend(os.read(ours, 10_000))
            return prompt.encode() in shown

        eventually(seen, 60)
        del shown[: shown.index(prompt.encode()) + len(prompt)]
        os.write(ours, keys.encode())

    with model([OPEN, says("FINISH", 'Type "Due"', never), again, says("FINISH", *asking)]) as (address, prompts):
        monkeypatch.setenv("OPENAI_BASE_URL", address)
        command = [sys.executable, "-m", "surehand", "run", "Note it", "--model", "openai:any", "--private"]
        with subprocess.Popen(
            [*command, "--interactive", "--edit-plan"], stdin=theirs, stdout=theirs, stderr=theirs
        ) as run:
            try:
                after("Press Enter to accept", "\n")
                after(" ms")
                after('Type "Due"')
                after(" ms")
                run.send_signal(signal.SIGINT)
                after("Request (", "Add the month instead\n")
                after("Press Enter to accept", "\n")
                after("the month: ", "May\n")
                after("then press Enter here", "\n")
                after("Request (", "N\n")
                assert run.wait(30) == 0
            finally:
                run.kill()
                os.close(ours)
                os.close(theirs)
    assert note.read_text() == "Due May"
    assert all(part in prompts[2] for part in ("Note it", "interrupted", "Add the month instead"))
    [folder] = (tmp_path / "logs").iterdir()
    assert (folder / "action_round_1_final.png").exists()
