"""Whether a doc describes the code as it is. One that tells of its past is right to name what is gone."""

import re

NEAR_LINES = 1  # a sentence may be wrapped
MAX_LINES_TO_HEADING = 60

_RECORD = re.compile(
    r"(?:^|[/._-])(?:adrs?|archived?|audits?|benchmarks|blog|migration|changesets?|decisions|plan(?:s|ning)?|postmortems|posts|proposals"
    r"|reports|research|reviews|rf[cd]s?|skills|specs|stories|tasks|thoughts|todos?)/"
    r"|(?<![a-z])(?:deprecations|migrating|migration.guide|parked|roadmap|upgrad(?:e|ing)|(?:notes|plan|todo)\.)|\d{4}-\d\d"
)
_PAST = re.compile(
    r"\b(?:no longer|removed|removal|renamed|deprecated|previously|formerly|instead of|replaced|used to be|legacy"
    r"|deleted|dropped|superseded|migrating|upgrading|breaking|do not|don't|versionchanged)\b|` (?:→|->) `|~~",
    re.IGNORECASE,
)


def is_a_record(path: str) -> bool:
    """Whether it is a plan, a report or the like, which stays as it was written; or another's text, such as a skill."""
    return bool(_RECORD.search(path.lower()))


def speaks_of_the_present(lines: list[str], number: int) -> bool:
    """By the words around the line, and by the heading above it."""
    above = range(min(number, len(lines)) - 1, max(number - MAX_LINES_TO_HEADING, 0) - 1, -1)
    headings = (lines[at] if lines[at][:1] == "#" else lines[at - 1] for at in above if _marks_heading(lines[at]))
    near = lines[max(number - 1 - NEAR_LINES, 0) : number + NEAR_LINES]
    return not _PAST.search(" ".join([next(headings, ""), *near]))


def _marks_heading(line: str) -> bool:
    return line.startswith(("# ", "##", "===", "---", "~~~"))
