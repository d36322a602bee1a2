"""Windows 11's Notepad, which differs from every other editor in two ways."""

from surehand.desktop.windows import handles, sdk

_EDITOR = "RichEditD2DPT"


def garbles_keys(focus: int) -> bool:
    """When characters come faster than a person types, it puts later ones in the place of earlier ones."""
    return handles.class_of(focus) == _EDITOR


def shows_earlier_work(window: int) -> bool:
    """It starts with the tabs that were open last, and what is typed would go into one of them."""
    editors = [child for child in handles.listed(window) if handles.class_of(child) == _EDITOR]
    return any(handles.send(editor, sdk.WM_GETTEXTLENGTH) for editor in editors)
