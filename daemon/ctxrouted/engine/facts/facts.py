"""Exact facts for a prompt: every line that holds a name, a label or a message in it, or that none does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ctxroute.privacy.redact import redact
from ctxroute.repo.roles import Role
from ctxroute.text.query import Query
from ctxroute.text.terms import is_unspaced
from ctxroute.text.wrapper import printable
from ctxrouted.engine.facts.occurrences import Finder, Occurrences, is_searchable
from ctxrouted.engine.facts.subjects import (
    Mark,
    PromptLine,
    Subject,
    is_written_as_code,
    lines_of,
    message_lines,
    subjects_of,
)
from ctxrouted.engine.facts.wording import MAX_LINES_WITH_TEXT, Finding, Kind, block
from ctxrouted.engine.view import View
from ctxrouted.memory.seen import marker
from ctxrouted.pack.packer import Audience
from ctxrouted.rank.situation import Lead

# What is sent is paid for on every later request.
MAX_FACTS = 3
MAX_CHARS = 1500
MAX_CHARS_IF_SOUGHT = 6000
MIN_CHARS = 200  # less holds little more than a header
SHORT_PROMPT_CHARS = 300

# A name in more files than this is the project's vocabulary, and listing it spares no search.
MAX_FILES = 12
MAX_FILES_IF_ALONE = 30
MAX_FILES_IF_SOUGHT = 200

# These bound the time.
MAX_SUBJECTS = 8
MAX_MESSAGE_LINES = 3
MAX_MESSAGE_FILES = 6
MAX_MESSAGE_FILES_IF_MEANT = 24
MAX_FILES_READ = 12  # no further search begins after as many
# Files that have all of a phrase's words somewhere.
MAX_PHRASE_SPREAD = 100
MAX_PHRASE_SPREAD_IF_MEANT = 600  # for a message, or a label that the prompt is about

# The words and terms that a line must share with a string. A sentence shares a few with one by chance.
MIN_RUN_IF_LOGGED = (3, 2)
MIN_RUN = (4, 3)


@dataclass(frozen=True, slots=True)
class Fact:
    subject: str
    kind: Kind
    paths: tuple[str, ...]  # from the project's root, the likeliest to matter first; empty if no file holds it
    text: str  # the block to send, redacted
    marker: list[int]  # what stands for it in an agent's window


def facts_for(view: View, query: Query, audience: Audience, most: int = MAX_CHARS_IF_SOUGHT) -> list[Fact]:
    """The few facts that are worth sending with the prompt, and are news. They have at most `most` characters."""
    search = _Search(view, query.text)
    facts: list[Fact] = []
    room = min(MAX_CHARS, most)
    for finding in search.findings():
        if any(_repeats(finding, fact) for fact in facts) or search.is_secret(finding):
            continue
        allowed = min(MAX_CHARS_IF_SOUGHT, most) if finding.is_sought and not facts else room
        text = block(finding, audience, view.is_current, allowed)
        paths = tuple(hit.file.path for hit in finding.found.hits)
        fact = Fact(finding.subject, finding.kind, paths, text, _marker(finding))
        if text and not audience.seen.holds("", fact.marker):
            facts.append(fact)
            room -= len(text)
        if len(facts) == MAX_FACTS or room < MIN_CHARS:
            break
    return facts


def facts_of_leads(view: View, leads: Sequence[Lead], audience: Audience) -> Iterator[Fact]:
    """A sentence for each lead that is news."""
    for lead in leads:
        visible = [(path, line) for path, line in lead.places if view.file(path)]
        places = ", ".join(f"{audience.prefix}{path}:{line}".removesuffix(":0") for path, line in visible)
        text = redact(printable(f"{lead.subject} {lead.verb} {places}"))
        told = marker("fact", lead.subject, *(path for path, _ in visible))
        if visible and not audience.seen.holds("", told):
            yield Fact(lead.subject, Kind.LEAD, tuple(path for path, _ in visible), text, told)


def _marker(finding: Finding) -> list[int]:
    """Lines that have merely moved are news only to someone who asks for all the uses."""
    places = (f"{hit.file.path}:{hit.numbers if finding.is_sought else len(hit.numbers)}" for hit in finding.found.hits)
    return marker("fact", finding.subject, *places)


def _repeats(finding: Finding, fact: Fact) -> bool:
    """Whether one subject is part of the other, and the earlier fact has named all the files."""
    overlaps = finding.subject in fact.subject or fact.subject in finding.subject
    is_other_name = finding.kind == fact.kind == Kind.NAME and "." not in fact.subject
    return overlaps and not is_other_name and all(hit.file.path in fact.paths for hit in finding.found.hits)


class _Search:
    """Looks up one prompt's subjects, lazily, so that the search ends once there are enough facts."""

    def __init__(self, view: View, prompt: str) -> None:
        self._finder = Finder(view)
        self._prompt = prompt
        self._lines = lines_of(prompt)
        self._subjects = [subject for subject in subjects_of(self._lines) if is_searchable(subject.text)]
        self._is_short = len(prompt) <= SHORT_PROMPT_CHARS

    def findings(self) -> Iterator[Finding]:
        """What was asked about, then messages, then what was only mentioned."""
        subjects = self._subjects[:MAX_SUBJECTS]
        yield from self._look_up([subject for subject in subjects if subject.mark >= Mark.ASSUMED])
        yield from self._messages()
        yield from self._look_up([subject for subject in subjects if subject.mark < Mark.ASSUMED])

    def is_secret(self, finding: Finding) -> bool:
        """Whether the subject is a secret, or part of one, in the prompt or on a line that holds it."""
        subject = finding.subject
        if redact(subject) != subject:
            return True
        if self._redacted.lower().count(subject.lower()) < self._prompt.lower().count(subject.lower()):
            return True
        places = ((hit, number) for hit in finding.found.hits for number in hit.numbers)
        return not self._finder.is_defined(subject) and any(subject not in hit.redacted(at) for hit, at in places)

    @cached_property
    def _redacted(self) -> str:
        return redact(self._prompt)

    def _look_up(self, subjects: list[Subject]) -> Iterator[Finding]:
        for subject in subjects:
            if self._finder.files_read >= MAX_FILES_READ:
                return
            finding = self._name(subject) if subject.is_name else self._quote(subject)
            if finding and self._is_news(subject, finding.found):
                yield finding

    def _name(self, subject: Subject) -> Finding | None:
        name = subject.text
        is_sought = self._is_sought(subject)
        if "." in name and subject.mark >= Mark.ASSUMED and self._finder.is_defined(name.rpartition(".")[2]):
            return None  # its uses are not written so; the last part is a subject of its own
        limit = MAX_FILES_IF_SOUGHT if is_sought else self._file_limit(subject)
        if self._finder.spread(name) > (limit if name.isidentifier() else MAX_PHRASE_SPREAD):
            return None
        if _may_be_a_word(subject) and not self._finder.is_defined(name):
            return None
        found = self._finder.find(name, limit)
        return None if found.unread else Finding(name, Kind.NAME, found, is_sought)

    def _is_sought(self, subject: Subject) -> bool:
        """Further down a long text, "uses of" is more often a description than a request."""
        return subject.mark == Mark.SOUGHT and (
            self._is_short or subject.text in self._lines[0].text[:SHORT_PROMPT_CHARS]
        )

    def _file_limit(self, subject: Subject) -> int:
        is_alone = self._is_short and len(self._subjects) == 1
        return MAX_FILES_IF_ALONE if is_alone or subject.mark == Mark.SOUGHT else MAX_FILES

    def _quote(self, subject: Subject) -> Finding | None:
        is_meant = self._is_short or subject.mark >= Mark.ASSUMED
        if self._finder.spread(subject.text) > (MAX_PHRASE_SPREAD_IF_MEANT if is_meant else MAX_PHRASE_SPREAD):
            return None
        is_sought = self._is_sought(subject)
        limit = MAX_FILES_IF_SOUGHT if is_sought else self._file_limit(subject)
        text = self._finder.spelling(subject.text, limit) if subject.mark >= Mark.ASSUMED else subject.text
        found = self._finder.find(text, limit)
        if found.unread and not is_meant:
            return None
        return Finding(text, Kind.QUOTE, found, is_sought)

    def _is_news(self, subject: Subject, found: Occurrences) -> bool:
        """Whether to send it. Another program's flag or a turn of phrase may stand in docs and scripts by chance."""
        if not found.hits:
            return self._is_missed(subject, found)
        role = found.hits[0].file.role
        is_commonplace = subject.text.startswith("--") or (not subject.is_name and subject.text.islower())
        if is_commonplace and subject.mark < Mark.ASSUMED:
            return role in (Role.SOURCE, Role.DATA)
        # A long report brings its own examples, whose names recur in unrelated tests.
        if role == Role.TEST and not self._is_short and "test" not in subject.text.lower():
            return len(found.hits) == 1 and len(found.hits[0].numbers) <= MAX_LINES_WITH_TEXT
        return True

    def _is_missed(self, subject: Subject, found: Occurrences) -> bool:
        """Whether it is news that no file holds the subject: the writer counts on it, and nothing is like it."""
        if subject.mark < Mark.ASSUMED or found.has_near_miss or found.stale or found.unread:
            return False
        if subject.is_name:
            is_plain_name = is_written_as_code(subject.text) and "." not in subject.text  # code need not qualify it
            return is_plain_name and not self._finder.is_in_a_path(subject.text)
        return not self._message_in(PromptLine(subject.text, is_pasted=False, is_logged=True))

    def _messages(self) -> Iterator[Finding]:
        for line in message_lines(self._lines)[:MAX_MESSAGE_LINES]:
            run = self._message_in(line)
            if run and self._finder.spread(run) <= MAX_PHRASE_SPREAD_IF_MEANT:
                found = self._finder.find(run, MAX_FILES)
                is_quoted = any(subject.text == run for subject in self._subjects)
                if found.hits:
                    yield Finding(run, Kind.QUOTE if is_quoted else Kind.MESSAGE, found)

    def _message_in(self, line: PromptLine) -> str:
        """The longest run of the line that a string in the code has too, if it is too long for chance."""
        min_words, min_terms = MIN_RUN_IF_LOGGED if line.is_logged else MIN_RUN
        is_plain_error = self._is_short and line.is_logged
        max_files = MAX_MESSAGE_FILES_IF_MEANT if is_plain_error else MAX_MESSAGE_FILES
        runs = self._finder.shared_runs(line.text, min_terms, max_files)
        return max((run for run in runs if _count_words(run) >= min_words), key=len, default="")


def _count_words(text: str) -> int:
    """The words between spaces, or pairs of characters in a script without them."""
    return sum(len(word) // 2 if is_unspaced(word) else 1 for word in text.split())


def _may_be_a_word(subject: Subject) -> bool:
    """Whether the name could be an ordinary word or a product, unless the code defines it."""
    name = subject.text
    if not is_written_as_code(name):
        return True
    return subject.mark == Mark.WRITTEN and name.isalnum() and name[0].isupper()
