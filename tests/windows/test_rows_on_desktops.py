"""A batch in Windows's Python, checked by what the form itself tells."""

import json
from pathlib import Path

from conftest import Form, outcome


def test_two_private_desktops_take_each_row_once(tmp_path):
    names = ["Åse", "007"]
    plan = [Form("win32", tmp_path, "{name}").opening, 'Type "{name}" into Name', "Click Book"]
    Path("plan.json").write_text(json.dumps(plan))
    Path("rows.csv").write_text("\n".join(["Name", *names]), encoding="utf-8")
    code, told = outcome("batch", "plan.json", "--rows", "rows.csv", "--desktops", 2, "--yes")
    assert code == 0, told
    for name in names:
        assert [booked["name"] for booked in Form("win32", tmp_path, name).told[1:]] == [name]
