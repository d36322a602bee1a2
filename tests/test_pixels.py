"""Windows and canvases that have no accessibility tree, driven by their pixels."""

import subprocess
import sys
from pathlib import Path

import pytest
from conftest import Form, command, eventually, outcome
from PIL import Image, ImageDraw, ImageFilter, ImageFont

import surehand
from surehand.checks import Evidence
from surehand.desktop.pixels.reading import Reader
from surehand.desktop.pixels.regions import Region
from surehand.screen import Box, Layer, Look, Picture

READER = Reader()
CANVAS = """<canvas id=c width=500 height=200></canvas><button onclick="over.hidden = false">Cover</button>
<div id=over hidden style="position: absolute; top: 150px; left: 300px"><p>First<p>Second<p>Third</div><script>
const pen = c.getContext("2d"), names = ["Start", "Pause", "Delete"];
function draw(status) {
    pen.fillStyle = "#123"; pen.fillRect(0, 0, 500, 200); pen.fillStyle = "white"; pen.font = "16px sans-serif";
    names.forEach((name, index) => pen.fillText(name, 20 + 70 * index, 40));
    pen.fillText(status, 20, 120) }
c.onclick = event => { tell(names[Math.floor((event.offsetX - 10) / 70)]); setTimeout(draw, 200, "Laps: 12") };
draw("Waiting") </script>"""


def tk(folder, look="classic"):
    form = Form("tk", folder, "Orders")
    form.command = ["/usr/bin/python3", *form.command[1:], look]
    return form


def expecting(instruction, expected, **more):
    return {"instruction": instruction, "expected": expected, **more}


@pytest.fixture
def session(display):
    with surehand.connect(step_timeout=10) as session:
        yield session


@pytest.mark.parametrize("look", ["clam", "dark"])
def test_a_plan_finishes_in_a_tk_window(look, desktop, tmp_path):
    form = tk(tmp_path, look)
    steps = [
        "Open " + " ".join(f'"{word}"' for word in form.command),
        'Type "Ann Lee" into Name',
        'Type "12 High Street" into Street',
        "Check Gift wrap",
        "Check Fast lane",
        "Check Large",
        "Read Total as total",
        expecting("Click Save", 'The window shows "Saved"'),
        expecting("Choose File > Export > As table", 'The window shows "Exported"'),
    ]
    result = desktop.run_plan(steps, yes=True)
    assert (result.finished, result.values, result.unconfirmed) == (True, {"total": "1,042.50"}, []), result
    saved = {"Name": "Ann Lee", "Code": "", "Street": "12 High Street", "wrap": True, "fast": True, "size": "Large"}
    assert form.told == ["shown", saved, "exported"]


def test_the_safeguard_judges_what_is_only_drawn(session, tmp_path):
    with tk(tmp_path).running() as form:
        disguised = next(f'Type "x" into [{c.label}]' for c in session.look().controls if c.value == "Erase disk")
        x, y = next(control.box.centre for control in session.look().controls if control.name == "Delete")
        for step in ("Click Delete", f"Click at {x}, {y}", "Press Enter", disguised):
            assert "delete something" in session.run_plan([step]).needs_confirmation
        assert "no step expected" in session.run_plan(["Click Tidy"]).saw["reason"]
        for step in ("Click Yes", "Press Enter", "Press Alt+Y"):
            assert "Delete all files?" in session.run_plan([step]).needs_confirmation
        assert form.told == []
        assert session.run_plan([expecting("Click Yes", 'The window shows "Tidied"')], yes=True).finished
        session.look()
        assert "clicked once" in session.run_plan([disguised], yes=True).error
        assert form.told == ["tidied", "erased"]


def test_a_click_by_the_pictures_coordinates_asks_where_no_text_is_under_it(session, tmp_path):
    with tk(tmp_path).running() as form:
        assert session.run_plan(['Expect "Ready" is shown'], task="first").finished
        picture = Image.open(next(Path("logs/first").glob("*.png"))).convert("RGB")
        red = [(x, y) for y in range(picture.height) for x in range(100) if picture.getpixel((x, y)) == (255, 0, 0)]
        x, y = (sum(axis) // len(red) for axis in zip(*red, strict=True))
        step = expecting(f"Click at {x}, {y} in the picture", 'The window shows "Marked"')
        assert session.run_plan([step]).needs_confirmation and form.told == []
        assert session.run_plan([step], yes=True).finished
        assert form.told == [pytest.approx([35, 35], abs=2)]


def test_a_tick_that_cannot_be_seen_is_not_toggled(session, tmp_path):
    with tk(tmp_path).running() as form:
        assert "does not tell whether it is ticked" in session.run_plan(["Check Undecided"]).error
        for step in ("Check File > Backups", "Uncheck File > Backups", "Uncheck Ready"):
            assert "does not tell whether it is ticked" in session.run_plan([step]).error
        assert form.told == []


def test_the_text_of_a_window_in_front_is_no_evidence(session, tmp_path):
    with tk(tmp_path).running():
        box = session.look().window.box
        cover = f"""import tkinter as tk; root = tk.Tk(); root.geometry("+{box.x}+{box.bottom - 110}")
tk.Label(root, text="Saved", padx=60, pady=20).pack(); root.attributes("-topmost", True); root.mainloop()"""
        with subprocess.Popen(["/usr/bin/python3", "-c", cover]) as process:
            try:
                eventually(lambda: [control.name for control in session.look().controls] == ["Saved"])
                for claim in ('"Saved" is shown', '"Ready" is not shown'):
                    step = {"instruction": f"Expect {claim}", "timeout": 0.3}
                    assert not session.run_plan([step], window="Orders").finished
            finally:
                process.kill()


def test_a_password_reaches_no_log_or_picture_even_with_a_letter_wrong(session, tmp_path):
    with tk(tmp_path).running() as form:
        steps = ['Type "walrus-47-tango" into Code', "Click Echo", "Click Save"]
        assert session.run_plan(steps[:1], task="typed").finished
        ready = next(control.box for control in session.look().controls if control.name == "Ready")
        corner = session.look().window.box
        assert session.run_plan(steps[1:2], task="shown").finished
        assert "walrus" not in str(session.look().controls)
        assert session.run_plan(steps[2:]).finished and form.told[0]["Code"] == "walrus-47-tango"
    for file in Path("logs").rglob("*.*"):
        assert b"walrus" not in file.read_bytes(), file
    after = Image.open(next(Path("logs/shown").glob("*after*.png"))).convert("L")
    x, y = ready.x - corner.x + 1, ready.centre[1] - corner.y + 20  # The picture has the window's frame.
    assert after.crop((x + 10, y, x + 130, y + 1)).getextrema() == (0, 0)


def test_words_on_a_canvas_are_clicked_one_by_one(desktop, site):
    site.show(desktop, CANVAS)
    result = desktop.run_plan([expecting("Click Pause", 'The page shows "Laps"'), "Read Laps as laps", "Click Delete"])
    assert (result.values, site.told) == ({"laps": "12"}, ["Pause"])
    assert "delete something" in result.needs_confirmation
    assert desktop.run_plan([expecting("Click Cover", 'The page shows "Third"')]).finished
    assert not any(control.drawn for control in desktop.look().controls)  # It has become the page's backdrop.


def test_a_file_is_moved_in_thunars_icon_view(desktop, tmp_path):
    folder = tmp_path / "files"
    (folder / "Archive").mkdir(parents=True)
    for name in ("report.txt", "the first rough draft of the report.txt", "run.sh"):
        (folder / name).write_text("text")
    steps = [f"Open thunar {folder}", "Choose View > Icon View", "Drag report.txt to Archive", "Double-click run.sh"]
    assert "run a command" in desktop.run_plan(steps).needs_confirmation
    assert eventually(lambda: [file.name for file in (folder / "Archive").iterdir()]) == ["report.txt"]
    for name in "abcdefghijklmnopqz":
        (folder / f"{name}.md").touch()
    assert desktop.run_plan(['Wait for "a.md"']).finished
    stop = desktop.run_plan([{"instruction": 'Expect "z.md" is not shown', "timeout": 0.3}])
    assert "Only the icons in view are read" in stop.saw["reason"]


def drawn_in(image):
    box = Box(0, 0, *image.size)
    return READER.controls(Region("canvas", box, 1, Layer.WINDOW), Picture(box, image.tobytes("raw", "BGRX")), [])


def read(text, blur=0, font="DejaVuSans.ttf", size=13):
    image = Image.new("RGB", (300, 80), "#d9d9d9")
    ImageDraw.Draw(image).text((20, 20), text, "black", ImageFont.truetype(font, size))
    return Evidence(Look(None, tuple(drawn_in(image.filter(ImageFilter.GaussianBlur(blur))))))


def test_text_that_is_unclear_or_nearly_the_same_proves_nothing_either_way():
    assert read("Saved").text_is_there("Saved") is True
    assert read("Ready").text_is_there("Saved") is False
    assert read("Saved", blur=2.5).text_is_there("Saved") is None
    assert [control.name for sign in "/1+" for control in read(sign).look.controls] == ["/", "1", "+"]
    for text in ("Old", "old", "Tax 2024", "file.txt"):
        assert [control.name for control in read(text).look.controls] == [text]
    assert read("Order 1007").text_is_there("Order 1001") is None
    assert read("The file could not be\nsaved to the disk.").text_is_there("saved") is None


def test_a_remote_desktops_compression_cuts_no_word_apart():
    image = Image.new("RGB", (300, 200), "#d9d9d9")
    pen, names = ImageDraw.Draw(image), ["Unsaved changes", "Oak table", "Apply", "Cherry", "Medium", "About"]
    for row, name in enumerate(names):
        pen.rectangle((20, 10 + 29 * row, 180, 28 + 29 * row), "white", "grey")
        pen.text((22, 11 + 29 * row), name, "black", ImageFont.truetype("DejaVuSans.ttf", 13))
    image.save("compressed.jpg", quality=60)
    assert [c.name for c in drawn_in(Image.open("compressed.jpg")) if c.type == "Text"] == names


@pytest.mark.parametrize("font", ["DejaVuSans-Bold.ttf", "DejaVuSansMono-Bold.ttf"])
def test_round_and_square_letters_are_no_radio_buttons_or_check_boxes(font):
    assert [str(c) for c in read("Erase a disk now", font=font, size=18).look.controls] == ['Text "Erase a disk now"']


def test_an_ordinary_window_loads_nothing_for_pixels():
    code = """import sys, surehand
with surehand.connect(private=True) as desktop:
    assert desktop.run_plan(["Open mousepad", "Choose File > Save As", "Click Cancel"]).finished
print({"cv2", "rapidocr"} & sys.modules.keys())"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_a_look_leaves_onnx_runtimes_telemetry_off(display, tmp_path, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    with tk(tmp_path).running():
        assert 'Button "Save"' in command("look").stdout
    assert not list(tmp_path.rglob(".onnxruntime"))  # Where it keeps what it is about to send.


def test_without_the_extra_the_stop_and_the_doctor_say_how_to_get_it(display, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['rapidocr'] = None")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    with tk(tmp_path).running():
        code, result = outcome("run-plan", "-", stdin='[{"instruction": "Click Save", "timeout": 0.2}]')
        assert "surehand[ocr]" in command("look").stdout
    assert code == 1 and "surehand[ocr]" in result["saw"]["reason"]
    assert "surehand[ocr]" in command("doctor").stdout
