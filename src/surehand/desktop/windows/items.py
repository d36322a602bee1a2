"""The items of Windows's own lists, trees, tabs and status bars, which are no windows themselves."""

import ctypes
from collections.abc import Iterator
from ctypes import byref
from ctypes.wintypes import RECT
from dataclasses import dataclass

from surehand.desktop.windows import handles, sdk
from surehand.desktop.windows.element import MOST_ELEMENTS, Element, states_of
from surehand.desktop.windows.handles import send
from surehand.desktop.windows.remote import LONGEST_TEXT, Page, page_in
from surehand.desktop.windows.win32 import api
from surehand.screen import Box

# The leading fields of each structure, up to the text's length.
LVITEMW, TVITEMW, TCITEMW, HDITEMW, LVFINDINFOW = "IiiIIPi", "IPIIPi", "IIIPi", "IiPPi", "IP"


def post_click(handle: int, point: tuple[int, int], count: int) -> None:
    client, stretch = handles.client_of(handle), handles.stretch_of(handle)
    place = handles.packed(round((point[0] - client.x) / stretch), round((point[1] - client.y) / stretch))
    for press in (sdk.WM_LBUTTONDOWN, sdk.WM_LBUTTONDBLCLK)[:count]:
        handles.post(handle, press, sdk.MK_LBUTTON, place)
        handles.post(handle, sdk.WM_LBUTTONUP, 0, place)


@dataclass(eq=False, kw_only=True)
class Item(Element):
    holder: "Items"
    key: int

    def again(self) -> Element | None:
        if not api.IsWindowVisible(self.holder.handle):
            return None
        holder = type(self.holder)(self.holder.handle)  # Its window may have moved.
        with page_in(holder.handle) as page:
            return next((item for item in holder.read(page, self.key) if item.id == self.id), None)

    def is_at(self, x: int, y: int, known: set[str], around: set[str]) -> bool:
        return handles.is_under(self.holder.handle, x, y)

    def scroll_into_view(self) -> bool:
        return self.holder.show(self.key)

    def trigger(self, count: int) -> None:
        post_click(self.holder.handle, self.box.centre, count)


class Items:
    def __init__(self, handle: int) -> None:
        self.handle, self._client, self._stretch = handle, handles.client_of(handle), handles.stretch_of(handle)

    def count(self) -> int:
        raise NotImplementedError

    def keys(self, beyond: int) -> Iterator[int]:
        """The items in view, and up to `beyond` others."""
        return iter(range(self.count()))

    def read(self, page: Page, key: int) -> list[Item]:
        """An item, or the cells of a row."""
        raise NotImplementedError

    def show(self, key: int) -> bool:
        return False

    def seek(self, name: str) -> bool:
        return False

    def fill(self, holder: Element, beyond: int) -> None:
        keys = list(self.keys(beyond))
        with page_in(self.handle) as page:
            holder.children += [item for key in keys for item in self.read(page, key)]
        holder.states |= states_of(truncated=len(keys) < self.count())

    def _around(self, top: int, in_view: int, beyond: int) -> Iterator[int]:
        first = max(0, top - beyond)
        return iter(range(first, min(self.count(), max(first + beyond, top) + in_view + 1, first + MOST_ELEMENTS)))

    def _item(self, key: int, kind: str, name: str, corners: tuple[int, ...], column: int = 0, **holds: object) -> Item:
        left, top, right, bottom = (round(corner * self._stretch) for corner in corners)
        box = Box(self._client.x + left, self._client.y + top, right - left, bottom - top)
        seen = box.clip(self._client)
        states = states_of(offscreen=seen.empty or seen.height < 0.6 * box.height, **holds)
        box = box if "offscreen" in states else seen
        return Item(f"{self.handle}#{key}.{column}", kind, name, box, states, row=key, holder=self, key=key)


class ListBox(Items):
    def count(self) -> int:
        return send(self.handle, sdk.LB_GETCOUNT)

    def keys(self, beyond: int) -> Iterator[int]:
        lines = self._client.height // max(send(self.handle, sdk.LB_GETITEMHEIGHT), 1)
        columns = 10 if handles.style_of(self.handle) & sdk.LBS_MULTICOLUMN else 1
        return self._around(send(self.handle, sdk.LB_GETTOPINDEX), lines * columns, beyond)

    def read(self, page: Page, key: int) -> list[Item]:
        style, length = handles.style_of(self.handle), send(self.handle, sdk.LB_GETTEXTLEN, key)
        # A list that draws its own items may keep no text for them.
        if length < 0 or (
            style & (sdk.LBS_OWNERDRAWFIXED | sdk.LBS_OWNERDRAWVARIABLE) and not style & sdk.LBS_HASSTRINGS
        ):
            return []
        text, at = ctypes.create_unicode_buffer(length + LONGEST_TEXT), RECT()
        send(self.handle, sdk.LB_GETTEXT, key, text)
        send(self.handle, sdk.LB_GETITEMRECT, key, byref(at))
        corners = (at.left, at.top, at.right, at.bottom)
        return [self._item(key, "ListItem", text.value, corners, selected=send(self.handle, sdk.LB_GETSEL, key) > 0)]

    def show(self, key: int) -> bool:
        return key >= 0 and send(self.handle, sdk.LB_SETTOPINDEX, key) >= 0

    def seek(self, name: str) -> bool:
        return self.show(send(self.handle, sdk.LB_FINDSTRINGEXACT, -1, name))


class Header(Items):
    def count(self) -> int:
        return send(self.handle, sdk.HDM_GETITEMCOUNT)

    def read(self, page: Page, key: int) -> list[Item]:
        page.ask(sdk.HDM_GETITEMW, key, HDITEMW, sdk.HDI_TEXT, 0, page.text_address, 0, LONGEST_TEXT)
        item = self._item(key, "HeaderItem", page.text(), page.ask(sdk.HDM_GETITEMRECT, key, "4i", 0, 0, 0, 0)[1])
        item.row = -1
        return [item]


class ListView(Items):
    def __init__(self, handle: int) -> None:
        super().__init__(handle)
        details = handles.style_of(handle) & sdk.LVS_TYPEMASK == sdk.LVS_REPORT
        self._header = send(handle, sdk.LVM_GETHEADER) if details else 0
        self._columns = Header(self._header).count() if self._header else 1
        # A row that has scrolled up lies under the header.
        self._top = handles.box_of_window(self._header).bottom if api.IsWindowVisible(self._header) else self._client.y

    def count(self) -> int:
        return send(self.handle, sdk.LVM_GETITEMCOUNT)

    def keys(self, beyond: int) -> Iterator[int]:
        in_view = min(send(self.handle, sdk.LVM_GETCOUNTPERPAGE), 500)
        return self._around(send(self.handle, sdk.LVM_GETTOPINDEX), in_view, beyond // max(self._columns, 1))

    def fill(self, holder: Element, beyond: int) -> None:
        if self._columns > 1:
            holder.type = "Table"
            Header(self._header).fill(holder, beyond)
        super().fill(holder, beyond)

    def read(self, page: Page, key: int) -> list[Item]:
        selected, cells = send(self.handle, sdk.LVM_GETITEMSTATE, key, sdk.LVIS_SELECTED), []
        for column in range(max(self._columns, 1)):
            page.ask(sdk.LVM_GETITEMTEXTW, key, LVITEMW, 0, 0, column, 0, 0, page.text_address, LONGEST_TEXT)
            text = page.text()
            message = sdk.LVM_GETSUBITEMRECT if column else sdk.LVM_GETITEMRECT
            corners = page.ask(message, key, "4i", sdk.LVIR_LABEL, column, 0, 0)[1]
            cells.append(
                self._item(key, "DataItem" if column else "ListItem", text, corners, column, selected=selected)
            )
            if cells[-1].box.centre[1] < self._top:
                cells[-1].states.add("offscreen")
        return cells

    def show(self, key: int) -> bool:
        return key >= 0 and bool(send(self.handle, sdk.LVM_ENSUREVISIBLE, key))

    def seek(self, name: str) -> bool:
        with page_in(self.handle) as page:
            found = page.ask(sdk.LVM_FINDITEMW, -1, LVFINDINFOW, sdk.LVFI_STRING, page.text_address, text=name)[0]
        return self.show(found)


class TreeView(Items):
    _most = 0

    def _from(self, start: int, most: int) -> Iterator[int]:
        """The items of the open branches."""
        key = send(self.handle, sdk.TVM_GETNEXTITEM, start)
        for _ in range(most):
            if not key:
                return
            yield key
            key = send(self.handle, sdk.TVM_GETNEXTITEM, sdk.TVGN_NEXTVISIBLE, key)

    def count(self) -> int:
        return sum(1 for _ in self._from(sdk.TVGN_ROOT, self._most + 1))

    def keys(self, beyond: int) -> Iterator[int]:
        in_view = send(self.handle, sdk.TVM_GETVISIBLECOUNT) + 1
        found = dict.fromkeys((*self._from(sdk.TVGN_ROOT, beyond), *self._from(sdk.TVGN_FIRSTVISIBLE, in_view)))
        self._most = len(found)
        return iter(found)

    def read(self, page: Page, key: int) -> list[Item]:
        wanted = sdk.TVIF_TEXT | sdk.TVIF_STATE
        there, item = page.ask(sdk.TVM_GETITEMW, 0, TVITEMW, wanted, key, 0, 0xFF, page.text_address, LONGEST_TEXT)
        text, state = page.text(item[4]), item[2]
        corners = page.ask(sdk.TVM_GETITEMRECT, True, "4i", ctypes.c_int(key).value, key >> 32, 0, 0)[1]
        holds = {"selected": state & sdk.TVIS_SELECTED, "expanded": state & sdk.TVIS_EXPANDED}
        return [self._item(key, "TreeItem", text, corners, 0, **holds)] if there else []

    def show(self, key: int) -> bool:
        send(self.handle, sdk.TVM_ENSUREVISIBLE, 0, key)
        return True


class Tabs(Items):
    def count(self) -> int:
        return send(self.handle, sdk.TCM_GETITEMCOUNT)

    def read(self, page: Page, key: int) -> list[Item]:
        item = page.ask(sdk.TCM_GETITEMW, key, TCITEMW, sdk.TCIF_TEXT, 0, 0, page.text_address, LONGEST_TEXT)[1]
        text, corners = page.text(item[3]), page.ask(sdk.TCM_GETITEMRECT, key, "4i", 0, 0, 0, 0)[1]
        return [self._item(key, "TabItem", text, corners, selected=send(self.handle, sdk.TCM_GETCURSEL) == key)]


class StatusBar(Items):
    def count(self) -> int:
        return send(self.handle, sdk.SB_GETPARTS)

    def read(self, page: Page, key: int) -> list[Item]:
        corners = page.ask(sdk.SB_GETRECT, key, "4i", 0, 0, 0, 0)[1]
        # This message takes no length, so a text that would not fit is left out.
        if send(self.handle, sdk.SB_GETTEXTLENGTHW, key) & 0xFFFF < LONGEST_TEXT:
            send(self.handle, sdk.SB_GETTEXTW, key, page.text_address)
        return [self._item(key, "Text", page.text(), corners)]
