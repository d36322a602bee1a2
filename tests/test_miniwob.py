import json
import subprocess
import sys
from pathlib import Path

SLICE = ["choose-date-easy", "click-menu", "drag-items", "use-slider"]


def test_a_slice_of_miniwob_earns_the_pages_own_rewards(tmp_path):
    arguments = ["--seeds", "1", "--first-seed", "1", "--json", tmp_path / "figures.json", "--tasks", *SLICE]
    subprocess.run([sys.executable, "-m", "benchmarks.miniwob", *arguments], cwd=Path(__file__).parents[1], check=True)
    figures = json.loads((tmp_path / "figures.json").read_text())
    assert [(each["task"], each["finished"], each["reward"]) for each in figures["outcomes"]] == [
        (task, True, 1) for task in SLICE
    ]
