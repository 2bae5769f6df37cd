"""The few lines of a command's output that say what happened."""

import re
from dataclasses import dataclass
from pathlib import Path

from ctxroute.privacy.redact import redact
from ctxroute.privacy.sensitive import is_sensitive

EXTRACT_CHARS = 320  # with its command, a note is about 400 characters
LINE_CHARS = 150
END_CHARS = 100_000  # read from each end of a huge output
MARGIN_CHARS = 20_000  # redacted beyond that and dropped, so that a cut leaves no part of a secret

_UNSEEN = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|\x1b\(B|[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]"
)
_TEST = re.compile(
    r"FAILED \S|ERROR \S+\.py|(?:FAIL|ERROR): \w+ \(|--- FAIL|FAIL \S+\.[jt]sx?\b|[●✕×] (?!Console)|rspec \./|not ok \d"
    r"|test \S+ \.\.\. FAILED|\S+ > .* FAILED$|\[ERROR\] .*<<< (?:FAILURE|ERROR)!$"
)
_ERROR = re.compile(
    r"(?:E |Caused by: |Uncaught |Exception in thread \S+ )?[\w.:$]*(?:Error|Exception)(?: \[\w+\])?(?::|$)|E \S"
    r"|(?:\S+ (?:- )?)?(?:fatal )?(?:error|ERROR)(?: ?\[?[A-Z]+\d+\]?)?:|panic:|fatal:|thread .* panicked|\[ERROR\] \S"
    r"|\S+\.go:\d+(?::\d+: |: .*\b(?:want|got|expected)\b)|\S+:\d+:\d+: [A-Z]+\d+ |e: |npm (?:ERR!|error) "
    r"|(?:Expected|Received|expected|got|left|right): |assertion .*failed|.*(?:undefined reference|command not found)"
)
_SUMMARY = re.compile(
    r"(?:Tests:? |test result: \w+\. )?\d+ (?:passed|failed|passing|failing|errors?|examples?)\b|OK(?: \(.*\))?$"
    r"|FAILED \(|(?:\[\w+\] )?(?:Tests run: \d|BUILD [A-Z]+)|\d+ tests completed|Found \d+ errors?"
    r"|(?:ok|FAIL) \S+ [\d(]|error: could not compile|Finished .*target|make.*\*\*\*"
)
_BAD_SUMMARY = re.compile(r"\b[1-9]\d* (?:fail|error)|(?:Failures|Errors): [1-9]|FAIL|^error|\*\*\*")
_FRAME = re.compile(r'File "[^"]+", line \d+|--> \S+:\d+')
_NOISE = re.compile(
    r"Exit code \d+$|E Use -v|npm \S+ A complete log|error: test failed|\[ERROR\] (?:->|Re-run|To see|For more)"
)
_LOCATION = re.compile(r"([^\s:\"']+)(?::|\", line )\d")


@dataclass(frozen=True)
class Extract:
    findings: tuple[str, ...]  # failing tests and errors, or else the last lines
    verdict: str  # the tool's own summary line
    shows_failure: bool

    @property
    def text(self) -> str:
        return " | ".join(shorten(line, LINE_CHARS) for line in (*self.findings, self.verdict) if line)


def cleaned(text: str, root: Path) -> str:
    """Without colours and secrets, and with the project's paths relative."""
    if len(text) > 2 * (reach := END_CHARS + MARGIN_CHARS):
        head, tail = cleaned(text[:reach], root)[:-MARGIN_CHARS], cleaned(text[-reach:], root)[MARGIN_CHARS:]
        return "\n".join((head.rpartition("\n")[0], tail.partition("\n")[2]))
    return redact(without_colours(text)).replace(f"{root}/", "")


def without_colours(text: str) -> str:
    return _UNSEEN.sub("", text)


def extract(output: str) -> Extract:
    """`output` has been cleaned."""
    lines = [" ".join(line[: 4 * LINE_CHARS].split()).strip("= ") for line in output.splitlines()]
    lines = [line for line in lines if line and not _NOISE.match(line)]
    verdicts = [line for line in lines if _SUMMARY.match(line)]
    bad = [line for line in verdicts if _BAD_SUMMARY.search(line)]
    verdict = (bad or verdicts or [""])[-1]
    rest = [line for line in dict.fromkeys(lines) if line != verdict and not _quotes_sensitive_file(line)]
    tests = [line for line in rest if _TEST.match(line)]
    errors = [line for line in rest if _ERROR.match(line) and not _TEST.match(line)]
    frames = [line for line in rest if _FRAME.match(line) and "site-packages" not in line]
    if "Traceback (most recent call last):" in rest and not tests:  # the last of chained exceptions is the fatal one
        errors.reverse()
        frames.reverse()
    # One of each kind first, so that fifty failing tests leave room for the reason.
    found = [*tests[:1], *errors[:1], *frames[:1], *tests[1:3], *errors[1:6], *tests[3:8]] if tests or errors else []
    if verdict and not bad and not tests:  # errors that a passing test logged
        found = [line for line in found if "error" in line]
    chosen = _fitting(found or ([] if verdict else rest[-2:]), EXTRACT_CHARS - min(len(verdict), LINE_CHARS))
    return Extract(chosen, verdict, bool(bad or tests or (errors and not verdict)))


def shorten(text: str, limit: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def _fitting(lines: list[str], room: int) -> tuple[str, ...]:
    chosen: list[str] = []
    for line in lines:
        size = min(len(line), LINE_CHARS) + len(" | ")
        if size <= room and not any(line.removeprefix("E ") in earlier for earlier in chosen):
            chosen.append(line)
            room -= size
    return tuple(chosen)


def _quotes_sensitive_file(line: str) -> bool:
    found = _LOCATION.match(line.removeprefix('File "'))
    return bool(found and is_sensitive(found[1]))
