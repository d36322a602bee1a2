import pytest

from surehand import UsageError
from surehand.keys import parse_keys
from surehand.reader import read_request


@pytest.mark.parametrize(
    ("instruction", "action", "target", "text"),
    [
        ("Open mousepad", "open", "mousepad", None),
        ("Open the Options menu", "open_menu", "Options", None),
        ("Switch to Calculator", "switch", "Calculator", None),
        ("Close the window", "close", None, None),
        ("3. click on Save.", "click", "Save", None),
        ("Click .", "click", ".", None),
        ("Click >", "click", ">", None),
        ("Click <-", "click", "<-", None),
        ("Click Don't Save", "click", "Don't Save", None),
        ("Click Find and Replace", "click", "Find and Replace", None),
        ("Click Save and Close", "click", "Save and Close", None),
        ('Click the "7" button', "click", 'the "7" button', None),
        ("Click [12]", "click", "[12]", None),
        ("Double-click report.txt", "double_click", "report.txt", None),
        ("Right-click the first row", "right_click", "the first row", None),
        ("Choose File > Save As", "menu", "File > Save As", None),
        ('Type "Q3 total" into Name', "type", "Name", "Q3 total"),
        ("Type “a; b, then c into d” into Name", "type", "Name", "a; b, then c into d"),
        ("Type 'it's C:\\new\\'", "type", None, "it's C:\\new\\"),
        ("Type ‘it’s’", "type", None, "it’s"),
        ('Type "say ""hi"""', "type", None, 'say "hi"'),
        ('Type "" into Name', "type", "Name", ""),
        ("Press Ctrl+S", "press", None, "Ctrl+S"),
        ("Press the Enter key", "press", None, "Enter"),
        ("Press the OK button", "click", "the OK button", None),
        ("Check Word Wrap", "check", "Word Wrap", None),
        ("Uncheck Bold", "uncheck", "Bold", None),
        ('Select "Norway" in Country', "select", "Country", '"Norway"'),
        ("Scroll down in Results", "scroll", "Results", "down"),
        ("Drag a.txt to Archive", "drag", "a.txt", "Archive"),
        ("Drag a.txt to 410, 96", "drag", "a.txt", "410, 96"),
        ("Hover over Help", "hover", "Help", None),
        ("Slide Back to Front to -2.5", "slide", "Back to Front", "-2.5"),
        ("Drag the Volume slider to 40%", "slide", "the Volume slider", "40%"),
        ('Also select "Pear" in Fruit', "also_select", "Fruit", '"Pear"'),
        ("Read the display as total", "read", "the display", "total"),
        ('Expect the total is "42"', "expect", None, 'the total is "42"'),
        ('Wait for "Upload complete"', "wait", None, '"Upload complete"'),
        ("Ask me to enter the password", "ask", None, "enter the password"),
    ],
)
def test_a_step_is_read(instruction, action, target, text):
    [step] = read_request(instruction)
    assert (step.action, step.target, step.text) == (action, target, text)


def test_a_request_is_split_outside_quotes():
    steps = read_request('Open mousepad, then type "a\nb; then c"; press Enter and then Click OK\r\n\r\nClick Athens')
    assert [step.action for step in steps] == ["open", "type", "press", "click", "click"]
    assert steps[1].text == "a\nb; then c"


@pytest.mark.parametrize(
    "part",
    [
        "total column B",
        "Open mousepad and write a poem",
        "Type a poem about cats",
        "Click Save and close the window",
        "Click Save, click OK",
        "Read the report and summarise it",
        'Type "unclosed',
        "Wait for 5 seconds",
        "Save the file",
    ],
)
def test_what_is_no_step_is_quoted_with_the_way_to_set_a_model(part):
    with pytest.raises(UsageError) as refused:
        read_request(f"Open galculator; {part}")
    assert part in str(refused.value)
    assert "--model" in str(refused.value)


@pytest.mark.parametrize(
    ("text", "chords"),
    [
        ("ctrl + shift + S", [("Ctrl", "Shift", "s")]),
        ("Ctrl++", [("Ctrl", "+")]),
        ("Ctrl+,", [("Ctrl", ",")]),
        ("Page Down twice", [("PageDown",)] * 2),
        ("Down, Space", [("Down",), (" ",)]),
    ],
)
def test_keys_are_read(text, chords):
    assert list(parse_keys(text)) == chords
