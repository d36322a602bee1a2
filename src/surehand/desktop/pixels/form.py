"""Tells from their looks which controls a window or a canvas shows."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import reduce

from surehand.desktop.pixels import marks
from surehand.desktop.pixels.faces import Face, distance
from surehand.desktop.pixels.fields import discreet, with_names
from surehand.desktop.pixels.phrases import Phrase
from surehand.desktop.pixels.scene import Scene, control, rows_of, span_of
from surehand.screen import Box, Control

_ONE_LINE = 44


class Form:
    def __init__(self, scene: Scene, written_in: Collection[Box], may_have_menus: bool) -> None:
        """`written_in` are the boxes in which the text cursor has been seen."""
        self._scene, self._written_in, self._may_have_menus = scene, written_in, may_have_menus
        self._left = list(scene.phrases)
        # Among other controls, such a bar is a separator or the side of a tab.
        self._cursors = {face: bar for face, bar in scene.cursors.items() if self._holds_only_text(face.box, [face])}

    def controls(self) -> list[Control]:
        scene = self._scene
        found = [*self._toggles()]
        fields: list[Control] = []
        bar = self._menu_bar()
        for box, faces in self._areas():
            enclosed = [phrase for phrase in self._left if box.encloses(phrase.box)]
            arrows = marks.arrows_at_end(box, enclosed, scene.image) if box.height <= _ONE_LINE else []
            inside = [rest for phrase in enclosed if (rest := phrase.without(arrows)).letters]
            written = box in self._written_in or any(face in self._cursors for face in faces)
            if not written and (any(box.encloses(each.box) for each in found) or not self._is_plain(box, faces)):
                continue
            if not (written or arrows) and inside and self._is_button(box, inside):
                found.append(scene.caption("Button", [row[0] for row in rows_of(inside)], box))
            elif written or (not (bar and bar.level_with(box)) and self._is_field(box, faces[0], inside, arrows)):
                fields.append(field := self._field(box, faces, inside, arrows))
                # Until it takes the cursor it may as well be a list, or a coloured label.
                found += [] if written else self._texts(inside, field.id)
            else:
                continue
            self._left = [phrase for phrase in self._left if phrase not in enclosed]
        titles = [phrase for phrase in self._left if bar and bar.encloses(phrase.box)]
        found += self._titles(titles) + _paragraphs(self._texts([each for each in self._left if each not in titles]))
        fields = [discreet(field) for field in with_names(found, fields)]
        secret = {field.id for field in fields if "password" in field.states}
        return [*(each for each in found if each.parent not in secret), *fields, *scene.unread()]

    def _toggles(self) -> Iterator[Control]:
        for phrase in self._scene.phrases:
            before, toggles = marks.toggles_in(phrase, self._scene.image)
            if toggles and phrase.face not in self._cursors:
                self._left.remove(phrase)
                self._left += [before] if before.letters else []
                for kind, states, mark, caption in toggles:
                    toggle = self._scene.caption(kind, [caption], mark.join(caption.box), *states)
                    yield replace(toggle, id=f"mark{mark.x},{mark.y}")  # The focus ring may take a little of its words.

    def _areas(self) -> list[tuple[Box, list[Face]]]:
        """The rectangles, the smallest first. A selection may cut one into several faces, which count as one."""
        groups: list[list[Face]] = []
        for face in sorted((face for face in self._scene.faces if face.square), key=lambda f: f.box.x + f.box.y):
            if group := next((group for group in groups if self._adjoins(group[-1], face)), None):
                group.append(face)
            elif not self._is_selection(face):
                groups.append([face])
        areas = [(reduce(Box.join, (face.box for face in group)), group) for group in groups]
        return sorted(areas, key=lambda area: area[0].width * area[0].height)

    def _adjoins(self, earlier: Face, later: Face) -> bool:
        one, other = earlier.box, later.box
        if (one.x, one.right, one.bottom) == (other.x, other.right, other.y):
            return one.width < self._scene.box.width and min(one.height, other.height) <= _ONE_LINE
        level = abs(one.y - other.y) <= 2 and abs(one.bottom - other.bottom) <= 2
        return (
            level
            and 0 <= other.x - one.right <= 1
            and self._hugs(earlier)
            and distance(earlier.colour, later.colour) > 60
        )

    def _hugs(self, face: Face) -> bool:
        own = [phrase for phrase in self._scene.phrases if phrase.face is face]
        return bool(own) and face.box.height <= 2 * own[0].size + 6 and span_of(own).x - face.box.x <= 4

    def _is_selection(self, face: Face) -> bool:
        """A band that hugs its text, at the very edge of a field."""
        fields = (f.box for f in self._scene.faces if f is not face and f.square and f.box != self._scene.box)
        box = face.box
        return self._hugs(face) and any(f.encloses(box) and min(box.x - f.x, box.y - f.y) <= 4 for f in fields)

    def _is_plain(self, box: Box, faces: list[Face]) -> bool:
        """Whether it is one control, and no frame around others."""
        whole = self._scene.box
        ground = box.width == whole.width or (box.width >= whole.width - 2 and box.height > 0.8 * whole.height)
        return not ground and self._holds_only_text(box, faces)

    def _holds_only_text(self, box: Box, faces: list[Face]) -> bool:
        inner = (face for face in self._scene.faces if face not in faces and box.encloses(face.box))
        return all(map(self._is_selection, inner))

    def _is_button(self, box: Box, inside: list[Phrase]) -> bool:
        rows, span = rows_of(inside), span_of(inside)
        left, right = span.x - box.x, box.right - span.right
        text = " ".join(map(self._scene.text, inside))
        sentence = len(text.split()) > 6 or re.search(r"[?:]$|\w\.$", text)
        centred = min(left, right) > 3 and abs(left - right) <= 5 and box.height <= 5 * span.height + 20
        return centred and len(rows) == len(inside) <= 2 and not sentence

    def _is_field(self, box: Box, face: Face, inside: list[Phrase], arrows: list[Box]) -> bool:
        if box.height < 15 or box.width < 24 or max(face.colour) - min(face.colour) > 120:  # Such as a chart's bar.
            return False
        if not inside or arrows:
            return True
        around = [other for other in self._scene.faces if other is not face and other.box.encloses(box)]
        ground = around[-1] if around else self._scene.faces[0]
        hugged = span_of(inside).width >= box.width - 8
        # A palette may give fields the window's own colour. Their text begins at the very frame, unlike a button's.
        flush = span_of(inside).x - box.x <= 2 and box.width < 0.9 * self._scene.box.width
        return not hugged and (flush or distance(face.colour, ground.colour) > 8 or min(face.colour) > 250)

    def _field(self, box: Box, faces: list[Face], inside: list[Phrase], arrows: list[Box]) -> Control:
        scene, states = self._scene, ["enabled", "editable"]
        inside = [phrase for phrase in inside if phrase.size < 20 or not scene.is_icon(phrase)]
        rows = rows_of(inside)
        cursors = [self._cursors[face] for face in faces if face in self._cursors]
        line = max((1.6 * phrase.size for phrase in inside), default=cursors[0].height if cursors else 0)
        multiline = len(rows) > 1 or box.height > max(_ONE_LINE, 2 * line)
        value = "\n".join(" ".join(map(scene.text, row)) for row in rows)
        dots = marks.repeats_in(inside[0]) if len(inside) == 1 and not multiline else 0
        if re.fullmatch(r"[*•●·]{2,}", value) or (dots > 1 and not any(map(str.isalnum, value))):
            value, states = "•" * (dots or len(value)), [*states, "password"]
        elif inside and (
            span_of(inside).height + line > box.height if multiline else span_of(inside).width + line > box.width
        ):
            states.append("truncated")  # It is full, so there may be more.
        states += ["multiline"] * multiline + ["focused"] * bool(cursors)
        kind = ("Edit", "ComboBox", "Spinner")[len(arrows)]
        return replace(control(kind, "", box, *states), value=value, id=f"field{box.x},{box.y}")

    def _texts(self, phrases: list[Phrase], parent: str = "") -> list[Control]:
        scene = self._scene
        return [
            replace(scene.caption("Text", [each], None, *["selected"] * self._is_chosen_row(each.face)), parent=parent)
            for row in rows_of(phrases)
            for each in row
            if not scene.is_icon(each)
        ]

    def _is_chosen_row(self, face: Face) -> bool:
        """A band across a list, whose ground lies directly above or below it and is the larger."""
        box = face.box
        rest = [
            other.box.height
            for other in self._scene.faces
            if abs(other.box.x - box.x) <= 2 and abs(other.box.right - box.right) <= 2
            if not other.box.clip(box.grown(2)).empty and distance(other.colour, face.colour) > 20
        ]
        return box.height <= _ONE_LINE and box.width < self._scene.box.width and sum(rest) > 1.5 * box.height

    def _menu_bar(self) -> Box | None:
        """A strip along the top with a few words in it. An open menu's title cuts it into several faces."""
        whole, faces = self._scene.box, self._scene.faces
        last = next(
            (f for f in faces if f.box.y <= 3 and f.box.right >= whole.right - 3 and 16 <= f.box.height <= 54), None
        )
        if not last or not self._may_have_menus or min(last.colour) > 250 >= min(faces[0].colour):
            return None
        bar = last.box._replace(x=0, width=whole.width)
        inside = [phrase for phrase in self._left if bar.encloses(phrase.box)]
        on_it = inside and all(bar.grown(2).encloses(phrase.face.box) for phrase in inside) and span_of(inside).x < 30
        titles = self._titles(inside) if on_it else []
        return (
            bar if titles and all(re.fullmatch(r"[^\s\d:.]+(?: [^\s\d:.]+)?", each.name) for each in titles) else None
        )

    def _titles(self, phrases: list[Phrase]) -> list[Control]:
        """They stand closer together than other controls do."""
        parts = (part for p in phrases for part in p.split(max(9, 0.75 * max(p.gaps, default=0), 0.6 * p.size)))
        return [self._scene.caption("MenuItem", [part]) for part in parts]


def _paragraphs(texts: list[Control]) -> list[Control]:
    """A sentence that is wrapped is one text: its "not" may end the line above."""
    whole: list[Control] = []
    for text in texts:
        index = next((i for i, above in enumerate(whole) if _runs_on(above, text)), None)
        if index is None:
            whole.append(text)
        else:
            whole[index] = replace(
                whole[index], name=f"{whole[index].name} {text.name}", box=whole[index].box.join(text.box)
            )
    return whole


def _runs_on(above: Control, below: Control) -> bool:
    top, bottom = above.box, below.box
    aligned = abs(top.x - bottom.x) <= 3 or abs(top.centre[0] - bottom.centre[0]) <= 3
    open_ended = above.name.count(" ") >= 2 and not above.name.endswith((".", ":", "?", "!"))
    goes_on = below.name[:1].islower() or below.name.endswith((".", "?", "!"))
    return aligned and 0 <= bottom.y - top.bottom <= max(bottom.height, 11) and open_ended and goes_on
