"""What a prompt says, taken apart: its words by where they stand, and the names and files that it mentions."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from ctxroute.text.terms import STOP_WORDS, WORD, is_compound, terms_of

# A longer prompt is a pasted log or file. The request is at one of its ends.
HEAD_CHARS = 8000
TAIL_CHARS = 4000
TITLE_CHARS = 300
MAX_MENTIONS = 60
MAX_TAG_CHARS = 400

_HOST_MESSAGE = (
    "<task-notification>",
    "<system-reminder>",
    "<local-command-",
    "<teammate-message",
    "<command-",
    "<bash-",
)
_COMMAND = re.compile(r"/[\w:-]+(?=\s|$)")
_EDITOR_TAG = re.compile(r"<(ide_\w{1,30})>.*?</\1>|\A\s*<ide_\w{1,30}>.*", re.DOTALL)
# How the agent is to go about it, which says nothing of where.
_MANNER = re.compile(
    r"(?:do ?n['’o]?t|no need to|without) (?:writ|chang|edit|modify|touch|implement|mak)(?:e|ing)? (?:any |the )?"
    r"(?:code|files?|changes|edits|anything)(?: (?:just )?yet| for now)?(?=\s*(?:[.,;!)]|$))"
    r"|(?:do ?n['’o]?t|no need to) (?:add|write|update|touch) (?:any |the )?(?:tests|docs|change ?log)"
    r"(?: yet| for now)?(?=\s*(?:[.,;!)]|$))"
    r"|\b(?:ultrathink|think (?:hard(?:er)?|step by step))\b",
    re.IGNORECASE | re.MULTILINE,
)
# It announces what was pasted, and would lead to the code that does the logging.
_LEAD_IN = re.compile(
    r"\A(?:(?:here|this|these|is|are|the|my|our|some|i|am|get|getting|got|see|following|full|latest|from|in|and"
    r"|prod|production|staging|server|ci|build|error|logs?|output|traceback|stack ?trace|console|stderr)(?:'[sm])? ?)"
    r"{1,8}:\s+(?=\S)",
    re.IGNORECASE,
)
# Its words would lead to the code that talks to that site.
_TRACKER_LINK = re.compile(r"https?://\S{1,200}?/(?:pull|issues?|merge_requests|actions/runs|commit)/\S+")
_HTML_COMMENT = re.compile(r"<!--.{0,2000}?-->", re.DOTALL)
_CODE_LINE = re.compile(r"\s{4}|\t|>>>|\.\.\. |\$ |In \[|\s*(?:at |File \")|.*[;{}]\s*$|\s*[\w.\[\]]+ ?= ?\S")
_CODE_NAME = re.compile(r"`([^`\n]{1,100})`|\b(\w+(?:(?:\.|::|#|->)\w+)+|\w+(?=\())", re.ASCII)
_PATH = re.compile(
    r"(?<![\w./\\@+-])(@?)([\w./\\@+-]*[\w\]][./\\][\w./\\+-]*\w|[A-Z]\w+file\b|\.\w+)"
    r"(?:(?::|#L|\", line |, line | line |\()(\d{1,6}))?(?:, in (\w+))?",
    re.ASCII,
)
_QUOTED_PATH = re.compile(r"(@?)[\"'`]([^\"'`\n]{1,200}\.\w{1,8})[\"'`](?:, line (\d{1,6}))?(?:, in (\w+))?")
# Where folders are routes: app/(shop)/items/[id]/page.tsx
_ROUTE_PATH = re.compile(r"(?<![\w./@-])(@?)((?:[\w.-]+/)+[\[($][\w./+$()\[\]-]{1,200}\.[a-z]{1,8})(?::(\d{1,6}))?()")
_ACCENTED_PATH = re.compile(r"(?<![\w./@-])(@?)([\w./-]*\w\.[a-z]{1,8})(?::(\d{1,6}))?()")


@dataclass(frozen=True, slots=True)
class Mention:
    """Something in the prompt that may be a file's path, or a dotted name that may be a module's."""

    path: str
    line: int  # 0 if none is given
    function: str  # the one that a stack frame names
    attached: bool  # written as @path, so the host has sent the file already
    is_inferred: bool = False  # not written at all, but where a URL or a label leads


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    first_line: str
    terms: Counter[str]
    title: Counter[str]  # terms of the first line
    prose: Counter[str]  # terms of the sentences, the first line included
    code: Counter[str]  # terms of pasted code and output
    words: Counter[str]  # every word as it was written
    names: frozenset[str]  # words written as code: in backticks, dotted, called, or compound
    mentions: tuple[Mention, ...]
    is_command: bool  # it began with a slash command, which is not part of the text
    in_editor: str  # what the editor put before it about the open file


def is_from_host(prompt: str) -> bool:
    """Whether the host wrote it, for instance to say that a background task has finished."""
    return prompt.lstrip().startswith(_HOST_MESSAGE)


def parse_query(prompt: str) -> Query:
    in_editor = " ".join(tag[0][:MAX_TAG_CHARS] for tag in _EDITOR_TAG.finditer(prompt))
    typed = _EDITOR_TAG.sub("", prompt).strip().removeprefix("\ufeff")
    text = _request(typed)
    about = _TRACKER_LINK.sub("", _MANNER.sub("", _LEAD_IN.sub("", text)))
    prose, code = _prose_and_code(about)
    words = Counter(WORD.findall(about))
    written_as_code = WORD.findall(" ".join(quoted or dotted for quoted, dotted in _CODE_NAME.findall(text)))
    names = frozenset((*written_as_code, *filter(is_compound, words))) - STOP_WORDS
    title = about.strip(" .,;!\n").partition("\n")[0][:TITLE_CHARS]
    in_prose, in_code = _count(prose), _count(code)
    return Query(
        text,
        title,
        in_prose + in_code,
        _count(title),
        in_prose,
        in_code,
        words,
        names,
        mentions_in(about),
        bool(_COMMAND.match(typed)),
        in_editor,
    )


def _request(text: str) -> str:
    """The part of the prompt that the person wrote about their work."""
    if is_from_host(text):
        return ""
    if command := _COMMAND.match(text):
        text = text[command.end() :]
    if len(text) > HEAD_CHARS + TAIL_CHARS:
        text = f"{text[:HEAD_CHARS]}\n{text[-TAIL_CHARS:]}"
    # Half of an emoji can arrive through JSON, and cannot be encoded again.
    return _HTML_COMMENT.sub("", text).replace("\r\n", "\n").strip().encode(errors="replace").decode()


def _prose_and_code(text: str) -> tuple[str, str]:
    prose: list[str] = []
    code: list[str] = []
    fenced = False
    for number, line in enumerate(text.split("\n")):
        if line.lstrip().startswith("```") and line.count("```") == 1:
            fenced = not fenced
        else:
            (code if fenced or (number and _CODE_LINE.match(line)) else prose).append(line)
    return "\n".join(prose), "\n".join(code)


_cached_terms = lru_cache(maxsize=20_000)(terms_of)


def _count(text: str) -> Counter[str]:
    return Counter([term for word in WORD.findall(text) for term in _cached_terms(word)])


def mentions_in(text: str) -> tuple[Mention, ...]:
    """The words that may be paths or modules, in order."""
    routes = _ROUTE_PATH.findall(text) if "/[" in text or "/(" in text or "/$" in text else []
    found = routes + _PATH.findall(_ROUTE_PATH.sub("", text) if routes else text)
    found += [match for match in _QUOTED_PATH.findall(text) if " " in match[1]]
    if not text.isascii():
        found += [match for match in _ACCENTED_PATH.findall(text) if not match[1].isascii()]
    mentions = dict.fromkeys(
        Mention(path.replace("\\", "/").removeprefix("./"), int(line or 0), function, bool(at))
        for at, path, line, function in found
    )
    ordered = list(mentions)
    if len(ordered) > MAX_MENTIONS:  # keep what is surely a path before what may be an attribute
        kept = set(sorted(ordered, key=lambda mention: not (mention.line or "/" in mention.path))[:MAX_MENTIONS])
        ordered = [mention for mention in ordered if mention in kept]
    return tuple(ordered)


def shared_ending(mentioned: str, path: str) -> int:
    """How many trailing parts two paths have in common. A stack trace's paths begin on another machine."""
    count = 0
    for left, right in zip(reversed(mentioned.split("/")), reversed(path.split("/")), strict=False):
        if left != right:
            break
        count += 1
    return count
