"""The names, quotes and messages that a prompt holds, and how plainly it points at each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from ctxroute.repo.file_types import Content, file_type
from ctxroute.text.terms import STOP_WORDS, is_compound

PROSE_CHARS = 140  # a longer line that shows no error is a sentence
MIN_NAME_CHARS = 3
MAX_QUOTE_CHARS = 120
BRIEF_LINES = 3  # in a prompt of no more, any line may be a message
CUE_CHARS = 50  # read on either side of a subject

# Written like classes, and often defined as one, but in a sentence they mean the product.
_PRODUCTS = frozenset(
    """github gitlab typescript javascript nodejs graphql postgresql mysql mariadb sqlite mongodb dynamodb openai
    openapi chatgpt fastapi oauth macos ios ipados iphone ipad youtube linkedin paypal posthog websocket websockets
    vscode powershell pypi numpy pytorch grpc trpc jquery devtools latex wordpress""".split()
)
_OTHER_ENDINGS = (".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".xml", ".env", ".com", ".org", ".io", ".dev")
_CUES_FOR_PLAIN_WORDS = ("rename", "where", "calls", "callers", "uses", "usage", "references", "occurrences", "grep")
_NOT_SAID = re.compile(
    r"<(ide_\w+|system[-_]\w+)>.*?</\1>"  # added by an editor
    r"|@\"[^\"\n]*\"|</?\w+[-_][\w-]+>",  # an agent's name, or a tag that frames the request
    re.DOTALL,
)
_QUOTE = re.compile(r"`([^`\n]+)`|\"([^\"\n]+)\"|“([^“”\n]+)”|「([^「」\n]+)」|(?<!\w)'([^'\n]+)'(?!\w)")
_LETTER = r"A-Za-z_\u00c0-\u052f"  # Latin, Greek and Cyrillic: scripts without spaces would run on into a name
_TOKEN = re.compile(rf"[{_LETTER}0-9@~/\\.:#-]+")
_NAME = re.compile(rf"(?:--)?[{_LETTER}][{_LETTER}0-9]*(?:[.-][{_LETTER}0-9]+)*")
_IDENTIFIER = re.compile(rf"--[a-z][a-z0-9_A-Z-]+|(?<![{_LETTER}0-9-])[{_LETTER}][{_LETTER}0-9]*(?![{_LETTER}0-9-])")
_RANDOM = re.compile(r"\d{4}|\d\D+\d+\D+\d")
_CODE = re.compile(r"\s{4}|\t|\s*(?:at |File \"|from \S+ import|import |\"\w+\":)|.*[;{}]\s*$|\s*[\w.\[\]]+ ?= ?\S")
_TERMINAL = re.compile(r"\s*(?:>>>|[$❯➜] )|.{0,30}(?:\d\d:\d\d:\d\d|\b(?:SELECT|FROM|WHERE|UPDATE|INSERT) )")
_FILLERS = r"(?:\s+(?:the|our|all|every|is|are|do|does|we|of|to|function|method|class|variable|field|label|text))*"
_ASKS_FOR_USES = re.compile(
    rf"\b(?:rename|(?:who|what) (?:calls|uses)|(?:uses|usages?|callers|occurrences) of|(?:references|calls) to"
    rf"|grep(?: for)?){_FILLERS}\s+[`\"'“]?$",
    re.IGNORECASE,
)
_ASSUMES = re.compile(
    rf"\b(?:where(?:'s)?|remove|delete|replace|fix|refactor|change|explain|(?:what|how|why) does)"
    rf"{_FILLERS}\s+[`\"'“]?$",
    re.IGNORECASE,
)
_EVERYWHERE = re.compile(r"(?:\(\))?\W?(?: is| are)? (?:everywhere|used|called from|referenced)\b", re.IGNORECASE)
_WIDGET = re.compile(r"\W (?:button|label|link|tab|menu|heading|title|dialog|page|message|banner|toast)\b")
_THE = re.compile(r"\bthe \W$", re.IGNORECASE)
_LOGGED = re.compile(
    r"error|exception|fail|fatal|panic|warn|invalid|cannot|can't|could ?n|unable|denied|not found|\bsays\b|\blogs?\b"
    r"|\b(?:info|debug)\b|\d\d:\d\d:\d\d"
)
_RAISED = re.compile(r"(?i:error|exception|fatal|panic|warning)\b\W{0,2}[:\]] ?\S|\bERROR |msg=")
_SENTENCE = re.compile(r"\w \w+,? \w|[^\x00-\x7f]{6}")


class Mark(IntEnum):
    """How plainly the prompt points at a subject."""

    WRITTEN = 1
    QUOTED = 2
    ASSUMED = 3  # the writer takes it to be in the code
    SOUGHT = 4  # the writer wants all its uses


@dataclass(frozen=True, slots=True)
class Subject:
    text: str
    mark: Mark
    is_name: bool


@dataclass(frozen=True, slots=True)
class PromptLine:
    text: str
    is_pasted: bool
    is_logged: bool  # it reads like an error or a log, or a line that announces one leads to it


def lines_of(prompt: str) -> list[PromptLine]:
    """The distinct lines that the person wrote or pasted."""
    lines: dict[str, PromptLine] = {}
    is_fenced = False
    is_announced = False
    for text in _NOT_SAID.sub(" ", prompt).strip().split("\n"):
        if text.lstrip().startswith("```") and text.count("```") == 1:
            is_fenced = not is_fenced
        elif text.strip() and text not in lines:
            is_pasted = is_fenced or bool(_TERMINAL.match(text) or (lines and _CODE.match(text)))
            is_prose = len(text) > PROSE_CHARS and not is_pasted and not _RAISED.search(text)
            is_logged = not is_prose and bool(_LOGGED.search(text.lower()))
            lines[text] = PromptLine(text, is_pasted, is_logged or is_announced)
            is_announced = text.rstrip().endswith(":") and bool(_LOGGED.search(text[-CUE_CHARS:].lower()))
    return list(lines.values())


def subjects_of(lines: list[PromptLine]) -> list[Subject]:
    """The names and quotes, those most plainly meant first."""
    subjects: dict[str, Subject] = {}
    for line in lines:
        for subject in _subjects_in(line):
            known = subjects.get(subject.text)
            if known is None or known.mark < subject.mark:
                subjects[subject.text] = subject
    return sorted(subjects.values(), key=lambda subject: -subject.mark)


def message_lines(lines: list[PromptLine]) -> list[PromptLine]:
    """The lines that may hold a program's message, the likeliest first."""
    is_brief = len(lines) <= BRIEF_LINES
    likely = [line for line in lines if (line.is_logged or is_brief) and _SENTENCE.search(line.text)]
    return sorted(likely, key=lambda line: (not _RAISED.search(line.text), not line.is_logged))


def is_written_as_code(name: str) -> bool:
    """Whether no sentence would have the word: it has an underscore, a dot, a dash or a capital inside."""
    return is_compound(name.strip("_")) or "." in name or "-" in name


def _subjects_in(line: PromptLine) -> list[Subject]:
    """Pasted code and output are full of names that nobody asked about. Only those that an error quotes count."""
    if not line.is_pasted:
        return [*_quotes(line.text), *_names(line.text)]
    if line.is_logged and _RAISED.search(line.text):
        return [Subject(quote.text, Mark.WRITTEN, is_name=True) for quote in _quotes(line.text) if quote.is_name]
    return []


def _quotes(line: str) -> Iterator[Subject]:
    for match in _QUOTE.finditer(line):
        text = match[match.lastindex or 0].strip(" \t\"'").removesuffix("()")
        if not 1 < len(text) <= MAX_QUOTE_CHARS or _is_path(text):
            continue
        mark = _mark(line, match.start() + 1, match.end() - 1, Mark.QUOTED)
        is_in_backticks = match[1] is not None
        if _NAME.fullmatch(text) and (is_in_backticks or is_written_as_code(text)):
            if _may_be_name(text):
                yield Subject(text, mark, is_name=True)
        elif is_in_backticks and text.islower() and mark < Mark.SOUGHT:
            continue  # a command or an expression
        elif " " in text or not text.isascii() or mark > Mark.QUOTED or _WIDGET.match(line, match.end() - 1):
            yield Subject(text.strip(".,!?: "), mark, is_name=False)


def _names(line: str) -> Iterator[Subject]:
    lowered = line.lower()
    has_cue = any(cue in lowered for cue in _CUES_FOR_PLAIN_WORDS)
    for token in _TOKEN.finditer(line):
        word = token[0].rstrip(".:")
        is_plain = word.isalpha() and (word.islower() or word.istitle()) and not line.startswith("()", token.end())
        if (is_plain and not has_cue) or _is_path(word):
            continue
        matches = list(_IDENTIFIER.finditer(line, token.start(), token.end()))
        mark = _mark(line, token.start(), token.start() + len(word), Mark.WRITTEN)
        if len(matches) > 1 and mark >= Mark.ASSUMED:  # of `Cart.total`, it is `total` that is meant
            if _may_be_name(matches[-1][0]):
                yield Subject(matches[-1][0], mark, is_name=True)
        else:
            yield from filter(None, (_name_at(line, match) for match in matches))


def _name_at(line: str, match: re.Match[str]) -> Subject | None:
    name = match[0]
    if not _may_be_name(name):
        return None
    is_code = is_written_as_code(name) or line.startswith("()", match.end())
    if not is_code and not _may_be_sought(line, match):
        return None
    mark = _mark(line, match.start(), match.end(), Mark.WRITTEN)
    if mark < Mark.SOUGHT and (not is_code or name.lower() in _PRODUCTS):
        return None
    return Subject(name, mark, is_name=True)


def _may_be_sought(line: str, word: re.Match[str]) -> bool:
    """Whether an ordinary word is used as a name: capitalised within a sentence, or about to be renamed."""
    if word[0].islower():
        return line.endswith(("rename ", "Rename "), 0, word.start())
    return word.start() > 0


def _mark(line: str, start: int, end: int, otherwise: Mark) -> Mark:
    before = line[max(start - CUE_CHARS, 0) : start]
    if _ASKS_FOR_USES.search(before):
        return Mark.SOUGHT
    if _ASSUMES.search(before):
        is_sought = _EVERYWHERE.match(line, end) or "everywhere" in line[end : end + CUE_CHARS]
        return Mark.SOUGHT if is_sought else Mark.ASSUMED
    if _THE.search(before) and _WIDGET.match(line, end):
        return Mark.ASSUMED
    return otherwise


def _may_be_name(word: str) -> bool:
    return len(word) >= MIN_NAME_CHARS and word.lower() not in STOP_WORDS and not _RANDOM.search(word)


def _is_path(text: str) -> bool:
    """Whether it is a file's path or an address."""
    if " " in text:
        return False
    if "/" in text or "\\" in text or "@" in text:
        return True
    name = text.rstrip(".:").partition(":")[0]
    return "." in name and (file_type(name).content != Content.OTHER or name.endswith(_OTHER_ENDINGS))
