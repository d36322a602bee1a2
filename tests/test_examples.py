"""The README's request and the example plans, each checked in the files or the server that it changed."""

import json
import re
import zipfile
from pathlib import Path
from urllib.parse import parse_qsl
from xml.etree import ElementTree

from conftest import EXAMPLES, command, eventually, outcome
from PIL import Image


def run_example(name, *options):
    code, result = outcome("run-plan", EXAMPLES / name, "--private", *options)
    assert (code, result["finished"]) == (0, True), result
    return result


def office_content(path):
    with zipfile.ZipFile(path) as document:
        return ElementTree.fromstring(document.read("content.xml"))


def test_one_request_crosses_two_applications_and_logs_each_step(tmp_path):
    request = (EXAMPLES / "request.txt").read_text(encoding="utf-8")
    ran = command("run", request, "--private", "--set", f"note={tmp_path / 'note.txt'}", "--task", "sum")

    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert (tmp_path / "note.txt").read_text(encoding="utf-8") == "Résumé 合计: 42"
    assert re.search(r'Click 6 +Button "6" p=0\.99, \d+ ms', ran.stdout)
    folder = Path(re.search("Pictures and log: (.+)", ran.stdout)[1])
    assert folder == tmp_path / "logs" / "sum"
    lines = [json.loads(line) for line in (folder / "events.jsonl").read_text(encoding="utf-8").splitlines()]
    steps = [line for line in lines if line["event"] == "step"]
    assert [line["step"]["number"] for line in steps] == list(range(1, 13))
    assert {line["format"] for line in lines} == {1}
    for line in steps[1:]:
        for name in line["pictures"].values():
            assert len(Image.open(folder / name).getcolors(1 << 24)) > 20
    assert set(steps[1]["pictures"]) == {"before", "annotated", "concat", "selected", "after"}


def test_featherpad_saves_a_note(tmp_path):
    run_example("featherpad.json", "--set", f"path={tmp_path / 'a note.txt'}")
    assert (tmp_path / "a note.txt").read_text(encoding="utf-8").rstrip("\n") == "Grüße aus Zürich, 你好"


def test_thunar_files_a_report(tmp_path):
    folder = tmp_path / "my files"
    folder.mkdir()
    (folder / "report.txt").write_text("figures")
    run_example("thunar.yaml", "--set", f"folder={folder}")
    assert [path.name for path in folder.iterdir()] == ["Archive"]
    assert (folder / "Archive" / "report 2026.txt").read_text() == "figures"


def test_writer_saves_a_letter_as_it_was_typed(tmp_path):
    run_example("writer.yaml", "--set", f"path={tmp_path / 'letter.odt'}")
    content = office_content(tmp_path / "letter.odt")
    paragraphs = ["".join(paragraph.itertext()) for paragraph in content.iterfind(".//{*}p")]
    assert paragraphs == ["Déjà vu 季度报告", 'sales rose by 12% -- said "the board".']
    assert b'font-weight="bold"' in ElementTree.tostring(content)
    assert not list(tmp_path.glob(".~lock*"))


def test_calc_totals_a_column(tmp_path):
    result = run_example("calc.yaml", "--set", f"path={tmp_path / 'sums.ods'}")
    rows = [["Pens", "12"], ["Ink", "30"], ["", "42"]]
    assert result["values"] == {"total": "42", "rows": rows}
    content = office_content(tmp_path / "sums.ods")
    assert [["".join(cell.itertext()) for cell in row] for row in content.iterfind(".//{*}table-row")] == rows
    assert b"SUM([.B1:.B2])" in ElementTree.tostring(content)


def test_chromium_sends_the_form_once(site):
    site.html = (EXAMPLES / "order.html").read_text(encoding="utf-8")
    run_example("chromium.yaml", "--set", f"page={site.address}", "--yes")
    assert [dict(parse_qsl(body)) for body in eventually(lambda: site.told)] == [
        {
            "name": "Åse Ødegård",
            "city": "Oslo",
            "country": "Norway",
            "delivery": "express",
            "gift": "on",
            "notes": "Ring twice.\n请按门铃",
        }
    ]


def test_the_form_is_not_sent_without_agreement(site):
    site.html = (EXAMPLES / "order.html").read_text(encoding="utf-8")
    code, result = outcome("run-plan", EXAMPLES / "chromium.yaml", "--private", "--set", f"page={site.address}")
    assert (code, result["finished"], result["stopped_at"]["number"]) == (3, False, 8)
    assert "Send order" in result["needs_confirmation"]
    assert site.told == []
