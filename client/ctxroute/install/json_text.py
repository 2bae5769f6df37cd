"""Changing the value of a JSON document while the text of everything else stays as its author wrote it."""

import json
import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

Key = str | int

_BOM = "\ufeff"
_DECODER = json.JSONDecoder()
# Only used on text that has been validated, where punctuation needs no second look.
_BETWEEN_TOKENS = re.compile(r"[\s,:]*")


@dataclass(frozen=True)
class _Node:
    value: Any
    lead: int  # where its key starts, if it has one
    start: int
    end: int
    children: dict[Key, "_Node"]


class JsonText:
    """Raises `json.JSONDecodeError` for text that is not JSON or repeats a key. Blank text is an empty object."""

    def __init__(self, text: str) -> None:
        self._bom = _BOM if text.startswith(_BOM) else ""
        text = text.removeprefix(_BOM)
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._text = text if text.strip() else "{}" + self._newline
        self.value: Any = json.loads(self._text)
        start = self._next_token(0)
        self._root = self._scan(start, start)
        indented = re.search(r"\n([ \t]+)\S", self._text)
        self._step = indented[1] if indented else "  "

    def line_of(self, keys: tuple[Key, ...]) -> int:
        node = self._root
        for key in keys:
            node = node.children[key]
        return self._text.count("\n", 0, node.lead) + 1

    def with_value(self, value: Any) -> str:
        root = self._root
        return self._bom + self._text[: root.start] + self._rewrite(root, value, "") + self._text[root.end :]

    def _next_token(self, position: int) -> int:
        skipped = _BETWEEN_TOKENS.match(self._text, position)
        return skipped.end() if skipped else position

    def _scan(self, lead: int, start: int) -> _Node:
        value, end = _DECODER.raw_decode(self._text, start)
        if self._text.startswith(("NaN", "Infinity", "-Infinity"), start):
            raise json.JSONDecodeError(f"{self._text[start:end]} is not a JSON number", self._text, start)
        children: dict[Key, _Node] = {}
        position = self._next_token(start + 1) if isinstance(value, dict | list) else end
        while position < end - 1:
            key, after = _DECODER.raw_decode(self._text, position) if isinstance(value, dict) else (len(children), 0)
            if key in children:
                raise json.JSONDecodeError(f'The key "{key}" appears twice', self._text, position)
            children[key] = self._scan(position, self._next_token(after or position))
            position = self._next_token(children[key].end)
        return _Node(value, lead, start, end, children)

    def _rewrite(self, node: _Node, value: Any, margin: str | None) -> str:
        """`margin` is the indentation of the node's line, or None where the author kept things on one line."""
        if type(value) is type(node.value) and value == node.value:
            return self._text[node.start : node.end]
        if type(value) is not type(node.value) or not node.children or not value:
            return self._dump(value, margin)
        old = list(node.children.values())
        opening = self._text[node.start : old[0].lead]
        inner = opening.rpartition("\n")[2] if "\n" in opening else None
        separators = {after.lead: self._text[before.end : after.lead] for before, after in pairwise(old)}
        usual = ", " if inner is None else f",{self._newline}{inner}"
        parts = []
        for key, item, source in _pair(node, value):
            parts.append(separators.get(source.lead, usual) if source else usual)
            parts.append(self._member(key, item, source, inner))
        return opening + "".join(parts[1:]) + self._text[old[-1].end : node.end]

    def _member(self, key: Key, value: Any, source: _Node | None, margin: str | None) -> str:
        if source:
            return self._text[source.lead : source.start] + self._rewrite(source, value, margin)
        return (f"{self._dump(key, None)}: " if isinstance(key, str) else "") + self._dump(value, margin)

    def _dump(self, value: Any, margin: str | None) -> str:
        if margin is None:
            return json.dumps(value, ensure_ascii=False)
        return json.dumps(value, ensure_ascii=False, indent=self._step).replace("\n", self._newline + margin)


def _pair(node: _Node, value: dict[str, Any] | list[Any]) -> list[tuple[Key, Any, _Node | None]]:
    """Each member of the new value, with the old member whose text it should keep."""
    if isinstance(value, dict):
        return [(key, item, node.children.get(key)) for key, item in value.items()]
    old = list(node.children.values())
    changed = (child for child in old if child.value not in value)
    return [
        (index, item, next((child for child in old if child.value == item), None) or next(changed, None))
        for index, item in enumerate(value)
    ]
