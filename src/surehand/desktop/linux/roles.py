"""AT-SPI's roles and states, by their numbers in at-spi2-core's `atspi-constants.h`, and what they mean here."""

from enum import IntEnum


class Role(IntEnum):
    ACCELERATOR_LABEL = 1
    ALERT = 2
    CALENDAR = 5
    CANVAS = 6
    CHECK_BOX = 7
    CHECK_MENU_ITEM = 8
    COLUMN_HEADER = 10
    COMBO_BOX = 11
    DATE_EDITOR = 12
    DIALOG = 16
    DIRECTORY_PANE = 17
    DRAWING_AREA = 18
    FILLER = 20
    ICON = 26
    IMAGE = 27
    LABEL = 29
    LIST = 31
    LIST_ITEM = 32
    MENU = 33
    MENU_BAR = 34
    MENU_ITEM = 35
    PAGE_TAB = 37
    PANEL = 39
    PASSWORD_TEXT = 40
    POPUP_MENU = 41
    PROGRESS_BAR = 42
    PUSH_BUTTON = 43
    RADIO_BUTTON = 44
    RADIO_MENU_ITEM = 45
    ROOT_PANE = 46
    ROW_HEADER = 47
    SCROLL_BAR = 48
    SCROLL_PANE = 49
    SEPARATOR = 50
    SLIDER = 51
    SPIN_BUTTON = 52
    STATUS_BAR = 54
    TABLE = 55
    TABLE_CELL = 56
    TABLE_COLUMN_HEADER = 57
    TABLE_ROW_HEADER = 58
    TERMINAL = 60
    TEXT = 61
    TOGGLE_BUTTON = 62
    TOOL_BAR = 63
    TOOL_TIP = 64
    TREE = 65
    TREE_TABLE = 66
    VIEWPORT = 68
    PARAGRAPH = 73
    RULER = 74
    EDITBAR = 77
    ENTRY = 79
    DOCUMENT_FRAME = 82
    HEADING = 83
    SECTION = 85
    FORM = 87
    LINK = 88
    TABLE_ROW = 90
    TREE_ITEM = 91
    DOCUMENT_SPREADSHEET = 92
    DOCUMENT_PRESENTATION = 93
    DOCUMENT_TEXT = 94
    DOCUMENT_WEB = 95
    LIST_BOX = 98
    GROUPING = 99
    NOTIFICATION = 101
    INFO_BAR = 102
    LANDMARK = 110
    STATIC = 116
    PUSH_BUTTON_MENU = 129
    SWITCH = 130


class State:
    """Masks for the 64 bits that GetState gives."""

    BUSY = 1 << 3
    CHECKED = 1 << 4
    DEFUNCT = 1 << 6
    EDITABLE = 1 << 7
    ENABLED = 1 << 8
    EXPANDABLE = 1 << 9
    EXPANDED = 1 << 10
    FOCUSABLE = 1 << 11
    FOCUSED = 1 << 12
    MULTI_LINE = 1 << 17
    PRESSED = 1 << 20
    SELECTABLE = 1 << 22
    SELECTED = 1 << 23
    SENSITIVE = 1 << 24
    SHOWING = 1 << 25
    VISIBLE = 1 << 30
    MANAGES_DESCENDANTS = 1 << 31
    INDETERMINATE = 1 << 32
    INVALID_ENTRY = 1 << 36
    IS_DEFAULT = 1 << 39
    CHECKABLE = 1 << 41
    HAS_POPUP = 1 << 42
    READ_ONLY = 1 << 43


def is_usable(states: int, in_page: bool) -> bool:
    """Chromium calls a read-only field disabled, though it takes the focus and a click may open a picker."""
    read_only = State.READ_ONLY | State.FOCUSABLE
    return bool(states & (State.ENABLED | State.SENSITIVE)) or (in_page and states & read_only == read_only)


LABELLED_BY = 2

CANVASES = (Role.CANVAS, Role.DRAWING_AREA)
_ROLES_OF_TYPE = {
    "Button": (Role.PUSH_BUTTON, Role.TOGGLE_BUTTON, Role.PUSH_BUTTON_MENU),
    "CheckBox": (Role.CHECK_BOX, Role.SWITCH),
    "RadioButton": (Role.RADIO_BUTTON,),
    "ComboBox": (Role.COMBO_BOX,),
    "Edit": (Role.TEXT, Role.ENTRY, Role.PASSWORD_TEXT, Role.EDITBAR),
    "Spinner": (Role.SPIN_BUTTON,),
    "Slider": (Role.SLIDER,),
    "ProgressBar": (Role.PROGRESS_BAR,),
    "Hyperlink": (Role.LINK,),
    "MenuItem": (Role.MENU, Role.MENU_ITEM, Role.CHECK_MENU_ITEM, Role.RADIO_MENU_ITEM),
    "TabItem": (Role.PAGE_TAB,),
    "List": (Role.LIST, Role.LIST_BOX),
    "ListItem": (Role.LIST_ITEM,),
    "Tree": (Role.TREE,),
    "TreeItem": (Role.TREE_ITEM,),
    "Table": (Role.TABLE, Role.TREE_TABLE),
    "DataItem": (Role.TABLE_CELL,),
    "HeaderItem": (Role.COLUMN_HEADER, Role.ROW_HEADER, Role.TABLE_COLUMN_HEADER, Role.TABLE_ROW_HEADER),
    "Document": (Role.DOCUMENT_WEB, Role.DOCUMENT_TEXT, Role.DOCUMENT_FRAME, Role.DOCUMENT_PRESENTATION, Role.TERMINAL),
    "Text": (Role.LABEL, Role.STATIC, Role.ACCELERATOR_LABEL, Role.PARAGRAPH, Role.HEADING),
    "Image": (Role.IMAGE, Role.ICON),
    "StatusBar": (Role.STATUS_BAR,),
    "Calendar": (Role.CALENDAR,),
    "Group": (Role.DATE_EDITOR,),
    "Pane": (Role.ALERT, Role.DIALOG, Role.NOTIFICATION, Role.INFO_BAR, Role.DIRECTORY_PANE, *CANVASES),
}
TYPES: dict[int, str] = {role: kind for kind, roles in _ROLES_OF_TYPE.items() for role in roles}

IGNORED = {Role.SCROLL_BAR, Role.SEPARATOR, Role.RULER, Role.TOOL_TIP}
GRIDS = {Role.TABLE, Role.TREE_TABLE, Role.TREE, Role.LIST}
CLIPPING = GRIDS | {Role.SCROLL_PANE, Role.VIEWPORT, Role.DOCUMENT_WEB, Role.LIST_BOX}
NAMED_GROUPS = {Role.PANEL, Role.GROUPING, Role.TOOL_BAR, Role.FORM, Role.LANDMARK}
ROWS = {Role.TABLE_ROW, Role.LIST_ITEM, Role.TREE_ITEM}
MENUS = {Role.MENU, Role.POPUP_MENU, Role.MENU_ITEM, Role.COMBO_BOX}
