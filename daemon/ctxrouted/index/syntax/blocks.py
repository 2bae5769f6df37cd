"""Languages with braces that have no well-kept grammar wheel. Their formatters' indentation shows the definitions."""

import re
from collections.abc import Iterator

from ctxrouted.index.syntax.lines import runs
from ctxrouted.index.syntax.records import Symbol, Syntax, nested

MAX_HEAD_CHARS = 200

_DART_TYPE = re.compile(
    r"(?:(?:abstract|sealed|final|base|interface|mixin) )*(?:class|mixin|enum|extension|typedef) (\w+)"
)
_DART_FUNCTION = re.compile(r"[\w<>?,. ]*?\b(?:get (\w+)|(?!Function\b)(\w+)(?:<[\w<>?, ]+>)?\()")
_DART_CONSTANT = re.compile(r"(?:static )?(?:const|final) (?:[\w<>?, ]+ )?(\w+) =")
_DART_IMPORT = re.compile(r"^(?:import|export|part) ['\"](?:(package:\w+/)|(?!dart:))([^'\"\n]+)", re.MULTILINE)
_SCHEMA_TYPE = re.compile(r"(?:extend )?(?:model|view|enum|type|input|interface|union|message|service|fragment) (\w+)")
_SCHEMA_FUNCTION = re.compile(r"(?:rpc|query|mutation|subscription) (\w+)")
_SCHEMA_IMPORT = re.compile(r"^import \"([^\"\n]+)", re.MULTILINE)
_USE = re.compile(r"'[^']*'|\"[^\"]*\"|//.*|\b(?!(?:if|for|while|switch|catch|assert|super)\b)(_?[A-Z]\w*|\w+(?=\())")
_COMMENT_MARKS = ("//", "#", "/*", "*")

Heads = dict[str, re.Pattern[str]]  # by kind; the first that matches wins


def read_dart(source: bytes) -> Syntax:
    text = source.decode()
    imports = [("lib/" if package else "./") + path for package, path in _DART_IMPORT.findall(text)]
    return _read(text, {"class": _DART_TYPE, "constant": _DART_CONSTANT, "function": _DART_FUNCTION}, imports)


def read_schema(source: bytes) -> Syntax:
    """Prisma, Protocol Buffers or GraphQL."""
    text = source.decode()
    return _read(text, {"class": _SCHEMA_TYPE, "function": _SCHEMA_FUNCTION}, _SCHEMA_IMPORT.findall(text))


def _read(text: str, heads: Heads, imports: list[str]) -> Syntax:
    lines = text.removesuffix("\n").split("\n")
    comments = {number for number, line in enumerate(lines, 1) if line.lstrip().startswith(_COMMENT_MARKS)}
    code = [number for number, line in enumerate(lines, 1) if line.strip() and number not in comments]
    symbols = nested(list(_definitions(lines, code, heads, is_top=True)))
    defined = {(symbol.name, symbol.line) for symbol in symbols}
    uses = dict.fromkeys((name, number) for number in code for name in _USE.findall(lines[number - 1]) if name)
    return Syntax(symbols, [use for use in uses if use not in defined], list(dict.fromkeys(imports)), runs(comments))


def _definitions(lines: list[str], code: list[int], heads: Heads, is_top: bool) -> Iterator[Symbol]:
    """Those among the statements on these lines, and the members of each type at the top."""
    for statement in _statements(lines, code):
        first = statement[0]
        head = lines[first - 1].strip()[:MAX_HEAD_CHARS]
        kind, found = next(((kind, found) for kind, form in heads.items() if (found := form.match(head))), ("", None))
        if found:
            start = first
            while start > 1 and lines[start - 2].lstrip().startswith(("@", "//")):
                start -= 1
            body = next((number for number in statement if lines[number - 1].endswith(("{", "=>"))), first)
            yield Symbol(found[found.lastindex or 0], kind, start, first, body, statement[-1], -1, "")
            if kind == "class" and is_top:
                yield from _definitions(lines, [number for number in statement if number > body], heads, is_top=False)


def _statements(lines: list[str], code: list[int]) -> list[list[int]]:
    """The lines in groups. A group goes on while its lines are indented further, or close a bracket."""
    groups: list[list[int]] = []
    opened_at = 0
    for number in code:
        text = lines[number - 1].lstrip()
        indent = len(lines[number - 1]) - len(text)
        if groups and (indent > opened_at or (indent == opened_at and text[0] in "})]{")):
            groups[-1].append(number)
        else:
            groups.append([number])
            opened_at = indent
    return groups
