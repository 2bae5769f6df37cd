"""Ranking in three steps: a shortlist of files, those files, and their spans."""

from collections.abc import Callable

import numpy as np

from ctxroute.query import Query
from ctxroute.roles import Role
from ctxrouted.arrays import Floats, largest, over_best, resized, run_starts, sums
from ctxrouted.index.document import SpanColumn
from ctxrouted.index.keys import Field, in_field
from ctxrouted.index.model import as_words
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.rank.lookup import NamedFile, Names, Terms, look_up_mentions, look_up_names, look_up_terms
from ctxrouted.rank.network import score, softmax
from ctxrouted.rank.ranking import RankedFile, RankedSpan, Ranking
from ctxrouted.rank.spans import SpanTable

SHORTLIST = 40
MAX_SPANS = 60


def rank(snapshot: Snapshot, query: Query, is_hidden: Callable[[str], bool]) -> Ranking:
    if not query.words or not snapshot.live.any():
        return Ranking()
    terms, names = look_up_terms(snapshot, query), look_up_names(snapshot, query)
    named = look_up_mentions(snapshot, query)
    features = _file_features(snapshot, query, terms, names, named)
    matched = sum(features[name] for name in ("text", "stem", "defines", "path_named", "near")) > 0
    attached = {found.slot for found in named if found.mention.attached and found.certainty == 1}
    order = largest((score("files", features) + 10) * (matched & snapshot.live), 5 * SHORTLIST).tolist()
    slots = [slot for slot in order if slot not in attached and not is_hidden(snapshot.at(slot).path)][:SHORTLIST]
    if not slots:
        return Ranking()
    files = [snapshot.at(slot) for slot in slots]
    table = SpanTable([file.document for file in files])
    spans = _span_features(table, slots, terms, names, named)
    shortlisted = {name: values[slots] for name, values in features.items()}
    by_file = softmax(score("files", shortlisted | {"best_span": np.maximum.reduceat(spans["text"], table.first)}))
    by_span = softmax(score("spans", spans | {"file": np.log(by_file)[table.file]}))
    best_of_file = by_span == np.maximum.reduceat(by_span, table.first)[table.file]
    best = np.union1d(largest(by_span, MAX_SPANS), best_of_file.nonzero()[0][run_starts(table.file[best_of_file])])
    best = best[np.argsort(-by_span[best], kind="stable")]
    rows = zip(table.file[best].tolist(), table.columns[:4, best].T.tolist(), by_span[best].tolist(), strict=True)
    return Ranking(
        tuple(RankedFile(files[index], float(by_file[index])) for index in largest(by_file, len(files))),
        tuple(RankedSpan(files[at], start, end, symbol - 1, chars, p) for at, (start, end, symbol, chars), p in rows),
        float(_is_evident(query, terms, names, named)),
    )


def _file_features(
    snapshot: Snapshot, query: Query, terms: Terms, names: Names, named: list[NamedFile]
) -> dict[str, Floats]:
    size, role = len(snapshot.files), snapshot.facts["role"]
    features = {
        "text": _bm25(snapshot, terms, Field.TEXT, "terms"),
        "names": _bm25(snapshot, terms, Field.NAME, "name_terms"),
        "stem": _bm25(snapshot, terms, Field.STEM, "stem_terms"),
        "folder": _bm25(snapshot, terms, Field.FOLDER, "live"),
        "defines": np.minimum(sums(names.defined.slot, names.weights[names.defined.key], size), 1.5),
        "path_named": np.zeros(size),
        "source": (role == Role.SOURCE) * 1.0,
        "test_wanted": (role == Role.TEST) * float("test" in query.title),
        "doc_wanted": (role == Role.DOC) * float(any(term in query.title for term in ("doc", "document", "readm"))),
    }
    for found in named:
        features["path_named"][found.slot] = max(features["path_named"][found.slot], found.certainty)
    seeds = features["path_named"] + features["defines"]
    walk = sum(edges.pagerank(seeds, 2, 0.002) for edges in (snapshot.graph.uses, snapshot.graph.used_by))
    features["near"] = np.sqrt(over_best(np.asarray(walk)))
    features["beside"] = snapshot.graph.uses.step(features["path_named"]) * any(f.mention.attached for f in named)
    if snapshot.vectors:
        likeness = resized(snapshot.vectors.files @ snapshot.vectors.model.embed([as_words(query.text)])[0], size)
        features["meaning"] = (likeness - likeness.mean()) / (likeness.std() + 1e-6)
    return features


def _bm25(snapshot: Snapshot, terms: Terms, field: Field, length: str) -> Floats:
    found, lengths = terms.found[field], snapshot.facts[length]
    damping = 1.2 * (0.25 + 0.75 * lengths / max(lengths.sum() / snapshot.live.sum(), 1e-9))
    gains = terms.weights[found.key] * found.count / (found.count + damping[found.slot])
    return over_best(sums(found.slot, gains, len(lengths)))


def _span_features(
    table: SpanTable, slots: list[int], terms: Terms, names: Names, named: list[NamedFile]
) -> dict[str, Floats]:
    hits = table.hits(terms.hashes)
    firsts = run_starts(hits.span * len(terms.hashes) + hits.key)
    counts, span = np.diff(firsts, append=len(hits.key)), hits.span[firsts]
    damping = 1.2 * (0.5 + 0.5 * table.columns[SpanColumn.TERMS] / 60)
    defined = table.hits(in_field(Field.DEFINES, names.hashes))
    line_named = np.zeros(len(table))
    for found in named:
        if found.mention.line and found.slot in slots:
            holds = (table.file == slots.index(found.slot)) & (table.columns[SpanColumn.START] <= found.mention.line)
            line_named[holds.nonzero()[0][-1:]] = found.certainty
    return {
        "text": over_best(sums(span, terms.weights[hits.key[firsts]] * counts / (counts + damping[span]), len(table))),
        "defines": np.minimum(sums(defined.span, names.weights[defined.key], len(table)), 1),
        "line_named": line_named,
        "branches": np.log1p(table.columns[SpanColumn.BRANCHES]),
    }


def _is_evident(query: Query, terms: Terms, names: Names, named: list[NamedFile]) -> bool:
    """Whether the prompt names a file or a definition, or several of its words meet in the names of one file."""
    if named or (query.names and names.weights[names.defined.key].max(initial=0) > 0.3):
        return True
    in_names, in_text = (int(np.bincount(terms.found[f].slot, minlength=1).max()) for f in (Field.NAME, Field.TEXT))
    return (
        in_text >= 4 or (in_names >= 2 and in_text >= min(3, len(terms.hashes))) or (in_text >= 3 and '"' in query.text)
    )
