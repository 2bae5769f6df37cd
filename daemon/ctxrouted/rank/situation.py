"""All that is known when a bet is made: the request, the agent's look-ups since, and what is remembered."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ctxrouted.rank.match import NO_SKIM, Match, Scored

Scores = Mapping[str, float]  # by path


class Search(NamedTuple):
    pattern: str
    found: Mapping[str, Sequence[int]]  # each file in the order shown, with its lines if those were shown
    by_name: bool  # it looked for files' names, not in their text
    within: str = ""  # the one file that it was given to search, if any


class Lead(NamedTuple):
    """Where a URL, a label or a table in a request leads."""

    subject: str
    verb: str  # joins the subject and the places in a sentence
    places: tuple[tuple[str, int], ...]  # paths and lines, the likeliest to matter first; 0 for a whole file


class Read(NamedTuple):
    path: str
    first: int  # 0 for the whole file
    last: int


@dataclass(frozen=True)
class Round:
    """The tool calls that came of one request to the model."""

    searches: tuple[Search, ...] = ()
    reads: tuple[Read, ...] = ()
    edits: tuple[str, ...] = ()
    patterns: Scored = NO_SKIM  # the files that the searches' words are about
    linked: tuple[str, ...] = ()  # the files whose paths stand in what was read


@dataclass
class Use:
    """What one agent has done with one file."""

    turns_ago: int = 0
    reads: int = 0
    edits: int = 0
    ranges: list[tuple[int, int]] = field(default_factory=list)  # that were read or edited, the latest last


@dataclass(frozen=True)
class Trail:
    """One agent's way through its conversation so far."""

    request: Match = field(default_factory=Match)
    wording: Mapping[str, float] = field(default_factory=dict)  # features of the request's and the last answer's form
    linked: tuple[str, ...] = ()  # the files whose paths stand in those attached to the request
    leads: tuple[Lead, ...] = ()  # of the request
    rounds: tuple[Round, ...] = ()  # since the request
    answer: Scored = NO_SKIM  # the files that the agent's last message is about
    proposed: frozenset[str] = frozenset()  # the names that it writes as code
    earlier: Scores = field(default_factory=dict)  # those that earlier requests and searches led to, fading
    turns: int = 0
    rounds_before: int = 0  # in the turn before
    opening: str = ""  # the request's first line
    in_editor: tuple[str, ...] = ()  # the files that were open or selected as the request was made


@dataclass(frozen=True)
class Remembered:
    uses: Mapping[str, Use] = field(default_factory=dict)  # by this agent
    popularity: Scores = field(default_factory=dict)  # the share of other conversations that opened each file
    lately: Scores = field(default_factory=dict)  # opened or edited in the conversation before, or uncommitted
    conversations: int = 0  # that those two are from
    topic: Scores = field(default_factory=dict)  # a matching topic's likeness times its confidence
    keyword: Scores = field(default_factory=dict)
    declared: Mapping[str, Sequence[str]] = field(default_factory=dict)  # files that the user says go together
    companions: Callable[[Scores], Scores] = lambda _: {}


@dataclass(frozen=True)
class Situation:
    trail: Trail
    remembered: Remembered = field(default_factory=Remembered)
    is_subagent: bool = False
