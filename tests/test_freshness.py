"""A look that keeps what it knows must equal one that reads everything, whatever has happened in between."""

import random
import time
from contextlib import suppress
from dataclasses import replace

import pytest
from conftest import eventually

import surehand
from surehand.desktop.linux.direct import Direct
from surehand.errors import NotReady

ROWS = "<p><button>Edit</button> <button onclick='parentNode.remove()'>Drop</button></p>" * 12
PAGE = f"""<button onclick="gap.style.height = 34 * (++n % 3) + 'px'">Shift</button>
<button onclick="box.style.marginLeft = 40 * (++n % 4) + 'px'">Slide</button>
<button onclick="mute.ariaLabel = 'Mute ' + ++n; mute.title = 'Tip ' + n">Rename unseen</button>
<button onclick="mute.ariaDisabled = mute.ariaDisabled != 'true'">Disable unseen</button>
<button onclick="box.hidden = !box.hidden">Hide</button>
<button onclick="rows.prepend(rows.lastChild)">Rotate</button>
<button onclick="rows.scrollTop = 34 * (++n % 3)">Scroll</button>
<button onclick="setTimeout(() => note.value = ++n, 200)">Later</button>
<div id=gap></div><button id=mute aria-label=Mute>M</button> <input id=note aria-label=Note>
<div id=box><label><input type=checkbox>Tick</label></div>
<div id=rows style="height: 204px; overflow: auto">{ROWS}</div>
<style>p {{ margin: 0; height: 34px }}</style><script>n = 0</script>"""
KEYS = [("a",), ("7",), ("Tab",), ("Down",), ("Backspace",), ("Ctrl", "z"), ("Ctrl", "a"), ("PageDown",)]


class Eyes:
    """Two connections to one desktop, of which one forgets all before each look."""

    def __init__(self, fast, full):
        self.fast, self._full = fast._desktop, full._desktop
        self._forget = full._desktop._desktop._desktop._reader.forget
        self.window = fast.look().window.id

    def full(self):
        self._forget()
        return self._controls(self._full)

    def _controls(self, desktop):
        """Each reading of a sheet gives its cells new ids."""
        return [replace(c, id="") if c.type == "DataItem" else c for c in desktop.look(self.window, 300).controls]

    def agree(self):
        """False if the window changed meanwhile."""
        before, seen, after = self.full(), self._controls(self.fast), self.full()
        assert before != after or seen == after
        return before == after


@pytest.fixture
def eyes(display):
    with surehand.connect() as fast, surehand.connect() as full:
        yield fast, lambda: Eyes(fast, full)


def calls_for(work, monkeypatch):
    asked, ask = [], Direct.ask
    with monkeypatch.context() as patch:
        patch.setattr(Direct, "ask", lambda self, calls: asked.extend(calls) or ask(self, calls))
        work()
    return len(asked)


def stir(eyes, monkeypatch, may_click, keys, rounds, pause=0.0):
    chance, desktop = random.Random(5), eyes.fast
    for _ in range(rounds):
        # Only once it remembers can it be stale.
        whole = calls_for(eyes.full, monkeypatch)
        eventually(lambda: calls_for(lambda: desktop.look(eyes.window, 300), monkeypatch) < 0.8 * whole)  # noqa: B023
        controls = list(filter(may_click, desktop.look(eyes.window, 300).visible))
        with suppress(NotReady):
            if keys and chance.random() < 0.5:
                desktop.press(eyes.window, [chance.choice(keys)])
            else:
                desktop.click(chance.choice(controls))
        desktop.look(eyes.window, 300)  # In the middle of the change.
        time.sleep(pause)
        eventually(eyes.agree)
        desktop.dismiss()


def test_a_page_that_changes_without_events_or_without_pixels(eyes, site, monkeypatch):
    session, open_eyes = eyes
    site.show(session, PAGE)
    stir(
        open_eyes(),
        monkeypatch,
        lambda c: c.layer and c.type in ("Button", "CheckBox") and c.name != "Edit",
        [],
        20,
        0.3,
    )


@pytest.mark.parametrize(
    ("opening", "names", "types"),
    [
        ("mousepad", ("Edit", "View"), ("Edit",)),
        ("featherpad", ("New", "Find", "Undo", "Edit"), ("TabItem", "Edit")),
        ("LibreOffice Calc", ("Bold", "Align Right"), ("DataItem",)),
    ],
)
def test_applications_under_random_clicks_and_keys(eyes, monkeypatch, opening, names, types):
    session, open_eyes = eyes
    assert session.run_plan([f"Open {opening}"]).finished
    stir(open_eyes(), monkeypatch, lambda c: c.name in names or c.type in types, KEYS, 10)
