"""The bodies of PEM, OpenSSH and PGP private keys: bare, commented, quoted line by line, or with escaped breaks."""

from collections.abc import Iterable, Iterator

from ctxroute.privacy.secrets.scan import Range, regex

HINT = "PRIVATE KEY"

_ARMOUR = r"-{4,5} ?(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
_LINE = r"(?>(?:[^\n\r\\]|\\(?![\\nr]))+)|(?P<gap>\\+[nr]?)"
_GLUE = " \t\"'`+,;.#*/>()[]\\"
_WHOLE_LINE = r"""(?:\d+[\t:→]|[-+](?= )|[bu](?=["']))?[\s"'`#*>]*+(?://+ +|\+ +["']?)?([\w+/=-]++)[\s"'`+,;.)\\]*+"""
_LONG_RUN = r"[A-Za-z0-9+/]{24,}+=*(?: [A-Za-z0-9+/=]++)*"
_HEADER = r"""[\s"'#>\d]*+(?:Proc-Type|DEK-Info|Version|Comment|Charset): """


def find_private_keys(text: str) -> Iterator[Range]:
    """Only lines that look like a key are hidden, since code that handles keys names both armour lines too."""
    start, inside = 0, False
    for armour in regex(_ARMOUR).finditer(text):
        if inside:
            yield from _body(text, _lines(text, start, armour.start()))
        if armour[1] == "END":
            # Cut-off output may lack the first armour line.
            yield from _body(text, reversed(list(_lines(text, start, armour.start()))))
        start, inside = armour.end(), armour[1] == "BEGIN"
    if inside:
        yield from _body(text, _lines(text, start, len(text)))


def looks_like_key_material(line: str) -> bool:
    return bool(regex(_LONG_RUN).search(line))


def _lines(text: str, start: int, end: int) -> Iterator[Range]:
    return (found.span() for found in regex(_LINE).finditer(text, start, end) if not found["gap"])


def _body(text: str, lines: Iterable[Range]) -> Iterator[Range]:
    for start, end in lines:
        line = text[start:end]
        if _is_filler(line):
            continue
        whole = regex(_WHOLE_LINE).fullmatch(text, start, end)
        if whole and not _is_code(line.strip()):
            yield whole.span(1)
        elif runs := [run.span() for run in regex(_LONG_RUN).finditer(text, start, end) if not _is_name(run[0])]:
            yield from runs
        else:
            return


def _is_filler(line: str) -> bool:
    """Quotes, a line number, the start of a call or an armour header: no key, and no reason to stop."""
    bare = line.strip(_GLUE)
    return not bare or bool(
        regex(_HEADER).match(line) or regex(r"""\s*(?:\d+[\t:→]\s*|[\w.]+\(["']|b["'])$""").match(line)
    )


def _is_code(line: str) -> bool:
    return bool(regex(r"(?:[A-Za-z_]{1,40} ?[+,;)]|[a-z]{1,8}|EO[A-Z]|PEM|KEY|-+)$").match(line))


def _is_name(run: str) -> bool:
    return run.isalpha() and len(run) < 48 and not run.isupper()
