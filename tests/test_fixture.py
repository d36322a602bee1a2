"""The pytest fixture, in a project of a user's."""

import re
import subprocess
import sys
from pathlib import Path

THEIRS = """
import pytest

pytestmark = pytest.mark.surehand(step_timeout=3)


def test_saves(surehand_desktop, tmp_path):
    (note := tmp_path / "note.txt").touch()
    surehand_desktop.run('Open mousepad {note}; type "hello"; press Ctrl+S', {"note": note})
    assert note.read_text() == "hello"
    assert not surehand_desktop.run_plan([{"instruction": "Click Frob", "timeout": 0.1}], check=False).finished


def test_stops(surehand_desktop):
    surehand_desktop.run_plan(["Open galculator", {"instruction": 'Expect the display is "9"', "timeout": 0.1}])
"""


def test_a_stop_fails_the_test_and_names_the_step_and_the_report(tmp_path):
    (tmp_path / "test_theirs.py").write_text(THEIRS)
    arguments = ["--strict-markers", "--surehand-logs", "kept", "-p", "no:hypothesispytest"]
    said = subprocess.run([sys.executable, "-m", "pytest", *arguments], capture_output=True, text=True).stdout
    assert "1 failed, 1 passed" in said, said
    assert 'Stopped at step 2, Expect the display is "9": The expected result did not come' in said
    [report] = re.findall(r"^Report: (.+)$", said, re.M)
    assert list((tmp_path / "kept").glob("*/report.html")) == [Path(report)]
