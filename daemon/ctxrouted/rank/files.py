"""Features of each candidate file: its best spans, and how it stands to the other candidates."""

import numpy as np

from ctxrouted.arrays import Floats, Ints, over_best, sums
from ctxrouted.index.document import SpanColumn
from ctxrouted.index.keys import Field, in_field
from ctxrouted.rank.evidence import Evidence
from ctxrouted.rank.network import Features, rows_of, softmax
from ctxrouted.rank.table import SpanTable

_OF_BEST_SPAN = (
    *("text", "text_title", "text_of_code", "coverage", "best_line", "name_title", "name_exact", "name_exact_title"),
    *("name_specific", "class_title", "class_exact_title", "name_alone", "called", "meaning"),
)
_SPANS_OF_MEANING = 3
_FLOOR = 0.01  # mass below this is not followed through the graph


def file_features(
    evidence: Evidence, slots: Ints, everywhere: Features, chances: Floats, table: SpanTable, spans: Features
) -> Features:
    """`everywhere` holds the shortlist's features of all files, and `chances` its verdict on the candidates."""
    best = {f"span_{name}": table.best_in_file(np.asarray(spans[name])) for name in _OF_BEST_SPAN if name in spans}
    branches, lines = (
        np.add.reduceat(values, table.first) for values in (table.columns[SpanColumn.BRANCHES], _lines(table))
    )
    return {
        **rows_of(everywhere, slots),
        **best,
        **_meaning(table, spans),
        **_words(evidence, slots),
        **_company(evidence, slots, everywhere, chances),
        **evidence.prompt,
        "good_spans": np.log1p(np.add.reduceat(np.asarray(spans["text"]) ** 4, table.first)),
        "branching": branches / lines,
        "comment_share": np.add.reduceat(table.columns[SpanColumn.COMMENTS], table.first) / lines,
    }


def _meaning(table: SpanTable, spans: Features) -> Features:
    """A few spans together tell more than the best alone, which may be like the prompt by chance."""
    if "meaning" not in spans:
        return {}
    likeness = np.asarray(spans["meaning"])
    falling = likeness[np.lexsort((-likeness, table.file))]
    is_among_best = np.arange(len(table)) - table.first[table.file] < _SPANS_OF_MEANING
    return {"spans_meaning": np.add.reduceat(falling * is_among_best, table.first) / _SPANS_OF_MEANING}


def _lines(table: SpanTable) -> Ints:
    lines: Ints = table.columns[SpanColumn.END] - table.columns[SpanColumn.START] + 1
    return lines


def _words(evidence: Evidence, slots: Ints) -> Features:
    terms, names, snapshot = evidence.terms, evidence.names, evidence.snapshot
    size, title = len(snapshot.files), terms.rarity * terms.in_title
    text, stem, folder = (terms.found[field] for field in (Field.TEXT, Field.STEM, Field.FOLDER))
    referred = snapshot.postings.find(in_field(Field.REFERS, names.hashes))
    rarity_of_use = names.as_code / np.sqrt(sums(referred.key, None, len(names.hashes)) + 1)
    return {
        "title_coverage": sums(text.slot, title[text.key], size)[slots] / (title.sum() + 1e-9),
        "stem_share": sums(stem.slot, None, size)[slots] / snapshot.facts["stem_terms"][slots].clip(1),
        "stem_title": over_best(sums(stem.slot, title[stem.key], size)[slots]),
        "folder_title": over_best(sums(folder.slot, title[folder.key], size)[slots]),
        "uses_named": np.log1p(sums(referred.slot, rarity_of_use[referred.key], size)[slots]),
    }


def _company(evidence: Evidence, slots: Ints, everywhere: Features, chances: Floats) -> Features:
    snapshot = evidence.snapshot
    graph, size = snapshot.graph, len(snapshot.files)
    mass = sums(slots, chances, size)
    # Tests and docs are seldom the answer, but those that match the words point to the file that is.
    witnesses = softmax(np.asarray(12 * everywhere["text"] + 3 * everywhere["stem"] - 50 * everywhere["is_source"]))
    return {
        "used_by_best": np.sqrt(graph.uses.step(mass, _FLOOR)[slots]),
        "uses_best": np.sqrt(graph.used_by.step(mass, _FLOOR)[slots]),
        "changed_with_best": np.sqrt(snapshot.history.changed_with(mass, _FLOOR)[slots]),
        "changed_with_witness": np.sqrt(snapshot.history.changed_with(witnesses, _FLOOR)[slots]),
        "users": np.log1p(graph.used_by.degrees(size)[slots]),
        "dependencies": np.log1p(graph.uses.degrees(size)[slots]),
    }
