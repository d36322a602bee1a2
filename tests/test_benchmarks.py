"""A slice of the desktop suite, for correctness only."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT))

from benchmarks.suite import TASKS, runner  # noqa: E402
from benchmarks.suite.world import new_world  # noqa: E402


def test_every_checker_fails_on_an_untouched_desktop():
    with new_world() as world:
        for task in TASKS.values():
            world.set_up(task)
            assert not world.is_done(task), task.name
            assert "{" not in task.request.format_map(world.inputs)


def test_the_command_runs_tasks_and_writes_json(tmp_path):
    arguments = ["suite", "--runs", "1", "--json", tmp_path / "rows.json", "--tasks", "note-to-letter", "thunar-copy"]
    subprocess.run([sys.executable, "-m", "benchmarks", *arguments], cwd=ROOT, check=True)
    rows = {row["case"]: row for row in json.loads((tmp_path / "rows.json").read_text())["rows"]}
    assert (rows["All"]["Runs"], rows["All"]["Succeeded"]) == (2, 2)


def test_the_blind_script_repeats_a_task_and_fails_without_its_last_key():
    task = TASKS["mousepad-append"]
    with new_world() as world:
        own, script = runner.attempt(task, world)
        assert own.succeeded
        assert runner.blind_attempt(task, world, script, 1).passed
        assert not runner.blind_attempt(task, world, script[:-1], 0).passed
