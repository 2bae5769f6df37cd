"""Which shell commands get a note, and when two are the same."""

import re

from ctxroute.privacy.sensitive import is_sensitive

# These print files or the environment, which would outlive a later deny rule or a rotated key.
_SHOWS = re.compile(
    r"(?:cat|bat|tac|nl|head|tail|less|more|sed|g?awk|cut|sort|jq|yq|[ef]?grep|rg|ag|diff|xxd|od|hexdump|strings|base64"
    r"|printenv|history|ps|git (?:-[Cc] \S+ |--\S+ )*(?:diff|show|log|blame|grep|config|cat-file))(?: |$)"
    r"|(?:env|set|export|declare)(?: -[p0x])?$|find .*-exec"
)
_WRITES = re.compile(r"sed -\w*i|cat (?:<<-? ?\S+ )?>")
_IDLE = re.compile(
    r"(?:cd|ls|tree|find|fd|wc|pwd|echo|printf|which|stat|file|du|sleep|true|test|\[|export|set|source|for|done|fi"
    r"|git (?:status|branch|ls-files)|ctxroute)(?: |$)"
)
_PREFIX = re.compile(r"(?:[({] ?|(?:\w+=\S*|sudo|time|env|do|then|else|if|timeout \S+) )*(?:\S*/)?")
_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")
_HEREDOC = re.compile(r"(<<-? ?['\"]?(\w+)['\"]?[^\n]*)\n.*?(?:\n\2\b|\Z)", re.DOTALL)
_TRIMMING = re.compile(r" 2>&1| ?\| ?(?:tail|head)(?: -n)?(?: -?\d+)?")
_WORD = re.compile(r"[^\s'\"`=<>|;&(),:]+")


def deserves_note(command: str) -> bool:
    steps = [step for step in _steps(command) if not _WRITES.match(step)]
    if any(map(_SHOWS.match, steps)) or all(map(_IDLE.match, steps)):
        return False
    return not any(map(is_sensitive, words_of(command)))


def essence(command: str) -> str:
    """The command without what only shortens its output."""
    return _TRIMMING.sub("", " ".join(command.split()))


def hides_status(command: str) -> bool:
    """Whether it can exit with 0 though a part of it failed, as `pytest | tail` does."""
    return any(sign in command.strip() for sign in "|;\n")


def words_of(command: str) -> list[str]:
    return _WORD.findall(command)


def _steps(command: str) -> list[str]:
    """The start of each pipeline, from its program's name on."""
    bare = _QUOTED.sub("_", _HEREDOC.sub(r"\1", command.replace("\\\n", " ")))
    starts = (" ".join(step.partition("|")[0].split()) for step in re.split(r"&&|\|\||[;\n]", bare))
    return [_PREFIX.sub("", start, count=1).rstrip(")} ") for start in starts if start]
