"""The files that the agent may want next, and their features: from the request, its look-ups, and memory."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice

import numpy as np

from ctxroute.repo.roles import Role
from ctxrouted.arrays import Floats, Ints, largest, resized
from ctxrouted.index.loader import File
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.rank.manner import MANNER
from ctxrouted.rank.match import IsHidden
from ctxrouted.rank.nearness import FADING, Seeds, best_of, nearness_to
from ctxrouted.rank.network import Features
from ctxrouted.rank.situation import Round, Scores, Situation

MAX_PROSPECTS = 90
MAX_HITS = 30  # of a round's, by how well they match

_OF_REQUEST = (
    *("about_code", "terms", "best_chance", "filler_share", "pointing_share", "seeking", "code_words"),
    *("known_code_words", "path_named", "defines", "title_coverage", "top_in_source_names", "mean_known"),
    *("matched_together", "name_share", "foreign_share"),
)
_OF_WORDING = (*MANNER, "attachments", "answer_chars", "answer_asks")


@dataclass(frozen=True)
class Prospects:
    files: list[File]
    features: Features


def find_prospects(
    snapshot: Snapshot, situation: Situation, is_hidden: IsHidden, first: Iterable[str] = ()
) -> Prospects | None:
    """None if nothing leads to any file. The paths in `first` are among them in any case."""
    seeds = Seeds.of(situation)
    nearness = nearness_to(snapshot, seeds)
    companions = {
        "used_with_just_read": situation.remembered.companions(seeds.just_read),
        "used_with_open": situation.remembered.companions(seeds.open | seeds.meant),
    }
    reached = dict.fromkeys(chain(first, _sources(snapshot, situation, nearness, companions.values())))
    visible = (file for path in reached if (file := snapshot.file(path)) and not is_hidden(path))
    files = list(islice(visible, MAX_PROSPECTS))
    if not files:
        return None
    paths = [file.path for file in files]
    slots = np.array([snapshot.slots[path] for path in paths])
    trail = situation.trail
    features: Features = {
        **trail.request.files.of(paths, "match_"),
        **trail.request.skim.of(paths, "request_"),
        **trail.answer.of(paths, "answer_"),
        **_last_search(trail.rounds).patterns.of(paths, "pattern_"),
        **{name: values[slots] for name, values in nearness.items()},
        **{name: _of(scores, paths) for name, scores in companions.items()},
        **_remembered(situation, files),
        **_own(snapshot, files, slots),
        **_alike(seeds, paths),
        **_links(situation, paths),
        **_moment(snapshot, situation),
    }
    return Prospects(files, features | _hits(trail.rounds, paths, features))


def _sources(
    snapshot: Snapshot, situation: Situation, nearness: dict[str, Floats], companions: Iterable[Scores]
) -> Iterable[str]:
    """Paths, from the surest source to the least."""
    trail = situation.trail
    remembered = situation.remembered
    rounds = trail.rounds[::-1]
    meant = list(islice(trail.request.files.paths, 12 if rounds else 30))
    declared = (
        path
        for seed in (*remembered.keyword, *meant[:1], *remembered.uses)
        for path in remembered.declared.get(seed, ())
    )
    by_meaning = trail.request.skim.of(shortlist := list(trail.request.files.paths), "")["meaning"]
    return chain(
        remembered.topic,
        (path for lead in trail.leads for path, _ in lead.places),
        meant,
        declared,
        *(
            _best_hits(each, trail.request.skim.shares(60), MAX_HITS // (1 + age))
            for age, each in enumerate(rounds[:4])
        ),
        islice(chain(*(each.linked for each in rounds[:3]), trail.linked), 15),
        islice(_last_search(trail.rounds).patterns.paths, 5),
        islice(trail.answer.paths, 4 if rounds else 8),
        sorted(remembered.uses, key=lambda path: remembered.uses[path].turns_ago)[:8],
        (shortlist[place] for place in largest(np.nan_to_num(by_meaning), 0 if rounds else 8)),
        *(best_of(scores, 4) for scores in (*companions, trail.earlier, remembered.popularity, remembered.lately)),
        *((snapshot.at(slot).path for slot in largest(values * snapshot.live, 5)) for values in nearness.values()),
    )


def _best_hits(each: Round, by_request: Scores, count: int) -> list[str]:
    by_pattern = each.patterns.shares(60)
    merits: defaultdict[str, float] = defaultdict(float)
    for search in each.searches:
        for place, path in enumerate(search.found):
            merits[path] += 0.3 / (len(search.found) + place) + by_pattern.get(path, 0) + by_request.get(path, 0)
    return best_of(merits, count)


def _hits(rounds: tuple[Round, ...], paths: list[str], features: Features) -> Features:
    """What the turn's searches found."""
    places = {path: place for place, path in enumerate(paths)}
    age, among, position, lines, by_name = np.full((5, len(paths)), np.nan)
    times = np.zeros(len(paths))
    for ago, each in reversed(list(enumerate(reversed(rounds)))):
        for search in sorted(each.searches, key=lambda search: -len(search.found)):  # the narrowest has the last word
            for order, (path, numbers) in enumerate(search.found.items()):
                if (place := places.get(path)) is not None:
                    times[place] += FADING**ago / np.sqrt(len(search.found))
                    age[place] = ago
                    among[place] = len(search.found)
                    position[place] = order
                    lines[place] = len(numbers)
                    by_name[place] = search.by_name
    # Trees see one file at a time, so they are told how each stands among the hits that have not been opened.
    is_fresh = (age == np.nanmin(age, initial=np.inf)) & np.isnan(features["turns_since_opened"])
    merit = np.nan_to_num(features["pattern_log_share"], nan=-10) + np.nan_to_num(
        features["request_log_share"], nan=-10
    )
    odds = np.exp(merit / 2) * is_fresh
    return {
        "hit_age": age,
        "hit_among": among,
        "hit_position": position,
        "hit_lines": lines,
        "hit_by_name": by_name,
        "hit_times": times,
        "hit_share": odds / (odds.sum() + 1e-12),
        "hit_lines_share": np.nan_to_num(lines) * is_fresh / (np.nansum(lines * is_fresh) + 1e-9),
        "unopened_hits": float(is_fresh.sum()),
    }


def _links(situation: Situation, paths: list[str]) -> Features:
    """Whether a text that the agent has read gives the file's path."""
    age: dict[str, float] = {}
    order: dict[str, float] = {}
    among: dict[str, float] = {}
    for ago, linked in enumerate([*(each.linked for each in reversed(situation.trail.rounds)), situation.trail.linked]):
        for place, path in enumerate(linked):
            age.setdefault(path, ago)
            order.setdefault(path, place)
            among.setdefault(path, len(linked))
    return {
        "link_age": _of(age, paths, np.nan),
        "link_order": _of(order, paths, np.nan),
        "link_among": _of(among, paths, np.nan),
    }


def _remembered(situation: Situation, files: list[File]) -> Features:
    remembered = situation.remembered
    paths = [file.path for file in files]
    uses = remembered.uses
    read = {
        file.path: min(
            sum(last - first + 1 if first else 10**5 for first, last in set(use.ranges)) / len(file.document.flags), 1
        )
        for file in files
        if (use := uses.get(file.path))
    }
    rounds = {
        path: ago
        for ago, each in reversed(list(enumerate(reversed(situation.trail.rounds))))
        for path in (*(read.path for read in each.reads), *each.edits)
    }
    return {
        "turns_since_opened": _of({path: use.turns_ago for path, use in uses.items()}, paths, np.nan),
        "rounds_since_opened": _of(rounds, paths, np.nan),
        "times_read": _of({path: use.reads for path, use in uses.items()}, paths),
        "times_edited": _of({path: use.edits for path, use in uses.items()}, paths),
        "share_read": _of(read, paths),
        "earlier": _of(situation.trail.earlier, paths),
        "popularity": _of(remembered.popularity, paths),
        "lately": _of(remembered.lately, paths),
        "topic": _of(remembered.topic, paths),
    }


def _own(snapshot: Snapshot, files: list[File], slots: Ints) -> Features:
    role = snapshot.facts["role"][slots]
    size = len(snapshot.files)
    return {
        **{
            f"is_{each.name.lower()}": role == each
            for each in (Role.SOURCE, Role.TEST, Role.DOC, Role.CONFIG, Role.CHANGELOG)
        },
        "chars": np.array([file.document.chars for file in files]),
        "depth": np.array([file.path.count("/") for file in files]),
        "is_dotted": np.array([file.path.startswith(".") for file in files]),
        "users": snapshot.graph.used_by.degrees(size)[slots],
        "dependencies": snapshot.graph.uses.degrees(size)[slots],
        "commits": resized(snapshot.history.activity["commits"], size)[slots] / (snapshot.history.size + 1),
    }


def _alike(seeds: Seeds, paths: list[str]) -> Features:
    """How much of what was opened shares each file's folder, name or suffix."""
    features: Features = {}
    for label, scores in (("just_read", seeds.just_read), ("open", seeds.open)):
        totals: defaultdict[tuple[int, str], float] = defaultdict(float)
        for path, weight in scores.items():
            for part in enumerate(_parts(path)):
                totals[part] += weight / sum(scores.values())
        rows = (
            np.array([[totals.get(part, 0) for part in enumerate(_parts(path))] for path in paths]) if scores else None
        )
        for column, part_name in enumerate(("folder", "parent", "name", "suffix")):
            features[f"{part_name}_of_{label}"] = np.nan if rows is None else rows[:, column]
    return features


@lru_cache(maxsize=4096)
def _parts(path: str) -> tuple[str, str, str, str]:
    folder, _, name = path.rpartition("/")
    return folder, folder.rpartition("/")[0], name, name.rpartition(".")[2]


def _moment(snapshot: Snapshot, situation: Situation) -> Features:
    """What is the same for every file."""
    trail = situation.trail
    last = trail.rounds[-1] if trail.rounds else Round()
    done = Counter(kind for each in trail.rounds for kind in ("searches", "reads", "edits") if getattr(each, kind))
    return {
        **{f"whole_{name}": trail.request.whole.get(name, np.nan) for name in _OF_REQUEST},
        **{f"wording_{name}": trail.wording.get(name, np.nan) for name in _OF_WORDING},
        "is_subagent": situation.is_subagent,
        "turn": trail.turns,
        "round": len(trail.rounds),
        "rounds_before": trail.rounds_before,
        **{f"rounds_with_{kind}": done[kind] for kind in ("searches", "reads", "edits")},
        "last_searches": len(last.searches),
        "last_reads": len(last.reads),
        "last_edits": len(last.edits),
        "last_hits": sum(len(search.found) for search in last.searches),
        "last_read_was_partial": any(read.first > 1 for read in last.reads),
        "opened_files": len(situation.remembered.uses),
        "conversations": min(situation.remembered.conversations, 10),
        "project_files": int(snapshot.live.sum()),
    }


def _last_search(rounds: tuple[Round, ...]) -> Round:
    return next((each for each in reversed(rounds) if each.searches), Round())


def _of(scores: Scores, paths: list[str], otherwise: float = 0) -> Floats:
    return np.array([scores.get(path, otherwise) for path in paths], np.float32)
