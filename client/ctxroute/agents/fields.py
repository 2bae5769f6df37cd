"""Taking values from JSON in which any field may be missing or of another type."""

from typing import Any


def field(value: object, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text(value: object, *keys: str) -> str:
    found = field(value, *keys)
    if not isinstance(found, str):
        return ""
    # JSON can carry half of an emoji, which no path, store or pipe takes.
    return found if found.isascii() else found.encode(errors="replace").decode()


def number(value: object, *keys: str) -> int:
    found = field(value, *keys)
    return found if type(found) is int and 0 <= found < 2**53 else 0


def items(value: object, *keys: str) -> list[Any]:
    found = field(value, *keys)
    return found if isinstance(found, list) else []
