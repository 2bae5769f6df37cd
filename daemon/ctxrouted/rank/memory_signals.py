"""What memory has to say about a prompt, and the features that the ranker makes of it.

The memory networks add to the scores that a file, a span and the prompt have without memory. Where nothing is
remembered they add the same to all, which changes nothing.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ctxroute.text.query import Query
from ctxroute.text.terms import terms_in
from ctxrouted.arrays import Floats
from ctxrouted.index.document import SpanColumn
from ctxrouted.rank.network import Features
from ctxrouted.rank.table import SpanTable

MAX_RECALLED = 10  # files that join the shortlist whether or not the prompt's words lead to them
COLD = 0.02
HALF_HEAT = 0.3  # heat is taken as a share of the hottest file's plus this, so that it fades when all has cooled
WORKING_HEAT = 0.2
SEED_CHANCE = 0.1

# What the user wrote in keywords.json has no data to be fitted on. These are added to a file's log-odds.
KEYWORD_BOOST = 5.0
DECLARED_BOOST = 3.0

Scores = Mapping[str, float]  # by path

_OF_PROMPT = (
    "terms",
    "top_weight",
    "top_in_names",
    "pointing_share",
    "code_words",
    "name_coverage",
    "defines",
    "path_named",
)
_OF_WORDING = ("terms", "filler_share", "pointing_share", "seeking")
# A follow-up names nothing in the index. It shows itself by the words that people use of any piece of code.
_CODE_TALK = frozenset(
    terms_in(
        """argument array assert async attribute boolean bound cache call callback case catch class comment condition
        constant convert copy crash default dict docstring duplicate edge else empty exception extract fallback
        field flag function guard handle helper hint import index inline input integer key list log loop method
        missing negative nested nil none null number optional overflow parameter parse private property raise
        refactor rename result retry return signature simplify sort string throw timeout type undefined unused
        validate value variable whitespace zero"""
    )
)


@dataclass(frozen=True)
class MemorySignals:
    heat: Scores = field(default_factory=dict)  # in this conversation
    edited: Scores = field(default_factory=dict)  # the part of it that comes from edits
    edited_last: Scores = field(default_factory=dict)  # and from the latest turn that edited anything
    lasting: Scores = field(default_factory=dict)  # from edits in any conversation, and uncommitted changes
    topic: Scores = field(default_factory=dict)  # a matching topic's likeness times its confidence
    keyword: Scores = field(default_factory=dict)
    declared: Mapping[str, Sequence[str]] = field(default_factory=dict)  # files that the user says go together
    places: Sequence[tuple[str, int, int, float]] = ()  # path, first line, last line, heat
    companions: Callable[[Scores], Scores] = lambda _: {}

    def bears_on(self, path: str) -> bool:
        return self.heat.get(path, 0) > COLD or path in self.topic or path in self.keyword

    def recalled(self, best: str | None) -> list[str]:
        """The files that memory would put forward. `best` is the one that the words alone lead to."""
        seeds = _shares(self.heat) | ({best: 1.0} if best else {})
        sources = (
            self.keyword,
            self.topic,
            dict.fromkeys((path for seed in (*self.keyword, *seeds) for path in self.declared.get(seed, ())), 1.0),
            self.heat,
            self.companions(seeds),
            self.lasting,
        )
        leading = (sorted(scores, key=lambda path: -scores[path])[:4] for scores in sources)
        return list(
            dict.fromkeys(p for scores, paths in zip(sources, leading, strict=True) for p in paths if scores[p] > COLD)
        )[:MAX_RECALLED]


def file_memory(
    memory: MemorySignals, paths: list[str], chances: Floats, prompt: Features, needs_code: float
) -> Features:
    """`chances`, `prompt` and `needs_code` are as they stand without memory: they say how clear the subject is."""
    best = {path: float(chance) for path, chance in zip(paths, chances, strict=True) if chance > SEED_CHANCE}
    sources = {
        "heat": _shares(memory.heat),
        "edited": _shares(memory.edited),
        "edited_last": _shares(memory.edited_last),
        "lasting_heat": memory.lasting,
        "topic": memory.topic,
        "used_with_hot": memory.companions(_shares(memory.heat)),
        "used_with_best": memory.companions(best),
    }
    features = {
        name: np.array([scores.get(path, 0.0) for path in paths]).clip(max=1) for name, scores in sources.items()
    }
    remembered = np.max(list(features.values()), axis=0) > COLD
    context = {"log_chance": np.log(chances + 1e-9), "best_chance": chances.max(), "needs_code": needs_code}
    context |= {name: prompt[name] for name in _OF_PROMPT}
    return {name: values * remembered for name, values in (features | context | {"remembered": 1.0}).items()}


def declared_boost(memory: MemorySignals, paths: list[str], chances: Floats) -> Floats:
    """A keyword also lifts a file that the words alone gave no chance to where the boost can tell."""
    active = {
        *memory.keyword,
        paths[int(chances.argmax())],
        *(path for path, heat in _shares(memory.heat).items() if heat > 0.5),
    }
    companions = {path for seed in active for path in memory.declared.get(seed, ())}
    boost = np.array(
        [KEYWORD_BOOST if path in memory.keyword else DECLARED_BOOST * (path in companions) for path in paths]
    )
    return boost + (boost > 0) * np.log(0.01 / (chances + 1e-12)).clip(0)  # type: ignore[no-any-return]


def span_memory(
    memory: MemorySignals, paths: list[str], table: SpanTable, prompt: Features, needs_code: float
) -> Features:
    heat, places = np.zeros(len(table)), {path: place for place, path in enumerate(paths)}
    for path, first, last, warmth in memory.places:
        if (place := places.get(path)) is not None:
            own = slice(table.first[place], table.first[place] + table.counts[place])
            starts, ends = table.columns[SpanColumn.START, own], table.columns[SpanColumn.END, own]
            touched = (starts <= last) & (ends >= first)
            heat[own] += touched * warmth / max(touched.sum(), 1)
    share = heat / (table.best_in_file(heat)[table.file] + HALF_HEAT)
    context = {"needs_code": needs_code, **{name: prompt[name] for name in _OF_PROMPT}}
    return {"heat": share, **{name: value * share for name, value in context.items()}}


def gate_memory(
    memory: MemorySignals, paths: list[str], query: Query, prompt: Features, logit: float
) -> Features | None:
    """For a prompt that may carry on with the code under work. None if there is none."""
    heat = _shares(memory.heat)
    if max(heat.get(path, 0.0) for path in paths) < WORKING_HEAT:
        return None
    return {**{name: prompt[name] for name in _OF_WORDING}, "logit": logit, **code_talk(query)}


def code_talk(query: Query) -> Features:
    count = len(_CODE_TALK.intersection(query.terms))
    return {"code_talk": np.log1p(count), "code_talk_share": count / len(query.terms)}


def _shares(heat: Scores) -> dict[str, float]:
    top = max(heat.values(), default=0) + HALF_HEAT
    return {path: value / top for path, value in heat.items()}
