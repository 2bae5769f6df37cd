"""Features of each span of the candidate files."""

import numpy as np

from ctxrouted.arrays import Floats, Ints, largest, over_best, run_starts, sums
from ctxrouted.index.document import KINDS, Line, SpanColumn, SymbolColumn
from ctxrouted.index.keys import FIELD_SHIFT, HASH_MASK, Field, hashed, in_field
from ctxrouted.rank.evidence import SHORT_PROMPT_TERMS, Evidence
from ctxrouted.rank.meaning import standardised
from ctxrouted.rank.network import Features
from ctxrouted.rank.table import Hits, SpanTable

MAX_TERMS = 48
TYPICAL_SPAN_TERMS = 60
CALLING_SPANS = 8

_REFERENCES = np.array([Field.REFERS, Field.REFERS + 1], np.uint32) << FIELD_SHIFT


def span_features(evidence: Evidence, slots: Ints, table: SpanTable, file_chances: Floats) -> Features:
    chosen = largest(evidence.terms.weights, MAX_TERMS)
    terms, names = evidence.terms.hashes[chosen], evidence.names.hashes
    text, in_names, defined = table.hits(terms, in_field(Field.NAME, terms), in_field(Field.DEFINES, names))
    features = {
        **_words(evidence, table, chosen, text),
        **_name_words(evidence, table, chosen, in_names),
        **_names(evidence, table, defined),
        **_frames(evidence, slots, table),
        **_shape(table),
        **_meaning(evidence, slots, table),
    }
    promise = np.exp(4 * (features["text_in_file"] + features["name_exact"] + features["line_named"]))
    promise *= (file_chances / np.add.reduceat(promise, table.first))[table.file]
    return features | _called(table, promise) | evidence.prompt


def _words(evidence: Evidence, table: SpanTable, chosen: Ints, hits: Hits) -> Features:
    terms, width, size = evidence.terms, len(chosen), len(table)
    weights = terms.weights[chosen]
    firsts = run_starts(hits.span * width + hits.key)
    span, key, counts = hits.span[firsts], hits.key[firsts], np.diff(firsts, append=len(hits.key))
    lengths = table.columns[SpanColumn.TERMS]
    gains = counts / (counts + (0.5 + 0.5 / TYPICAL_SPAN_TERMS * lengths)[span])
    # A term that is all over a file tells none of its spans from the others.
    file_term = table.file[span] * width + key
    local_rarity = np.log1p(table.counts[table.file[span]] / np.bincount(file_term)[file_term])
    weighted = weights[key] * gains
    text = sums(span, weighted, size)
    in_code = np.maximum.reduceat(table.flags[hits.line] != Line.COMMENT.value, firsts) if len(firsts) else firsts
    by_line = sums(hits.line, weights[hits.key], len(table.flags))
    best_line = np.maximum.reduceat(by_line, table.starts)
    title = sums(span, (terms.rarity * terms.in_title)[chosen][key] * gains, size)
    outside_comments = sums(span, weighted * in_code, size)
    by_symbol = _by_symbol(table, span, key, counts, weights)[table.symbol]
    return {
        "text": over_best(text),
        "text_in_file": table.over_best_in_file(text),
        "text_local": table.over_best_in_file(sums(span, weighted * local_rarity, size)),
        "text_title": over_best(title),
        "text_title_in_file": table.over_best_in_file(title),
        "text_rare": table.over_best_in_file(sums(span, weighted * terms.rarity[chosen][key] ** 2, size)),
        "text_of_pasted": table.over_best_in_file(sums(span, weighted * terms.in_code[chosen][key], size)),
        "coverage": sums(span, weights[key], size) / terms.weights.sum(),
        "matched_terms": np.log1p(sums(span, None, size)),
        "best_line": over_best(best_line),
        "best_line_in_file": table.over_best_in_file(best_line),
        "symbol_text_in_file": table.over_best_in_file(by_symbol),
        "text_of_code": over_best(outside_comments),
    }


def _by_symbol(table: SpanTable, span: Ints, key: Ints, counts: Ints, weights: Floats) -> Floats:
    """BM25 of each symbol as a whole, so that a function's docstring speaks for its body."""
    symbol, size = table.symbol[span], len(table.parent)
    firsts = run_starts(symbol * len(weights) + key)
    totals = np.add.reduceat(counts, firsts) if len(firsts) else counts
    damping = 0.7 + 0.3 / TYPICAL_SPAN_TERMS * sums(table.symbol, table.columns[SpanColumn.TERMS], size)
    return sums(symbol[firsts], weights[key[firsts]] * totals / (totals + damping[symbol[firsts]]), size)


def _of_symbols(table: SpanTable, hits: Hits, values: Floats) -> Floats:
    """For each symbol, the sum of the values of the keys found in its own name."""
    symbol = table.symbol[hits.span]
    return sums(symbol, values[hits.key] * (table.name_line[symbol] == hits.line), len(table.parent))


def _name_words(evidence: Evidence, table: SpanTable, chosen: Ints, hits: Hits) -> Features:
    terms = evidence.terms
    score = _of_symbols(table, hits, terms.weights[chosen])
    share = _of_symbols(table, hits, np.ones(len(chosen))) / table.symbols[SymbolColumn.TERMS].clip(1)
    title = _of_symbols(table, hits, (terms.rarity * terms.in_title)[chosen])
    parent = table.parent[table.symbol]
    return {
        "name_words": over_best(score[table.symbol]),
        "name_coverage": score[table.symbol] / terms.weights.sum(),
        "name_share": share[table.symbol].clip(max=1),
        "name_title": over_best(title[table.symbol]),
        "class_words": over_best(score)[parent],
        "class_title": over_best(title)[parent],
    }


def _names(evidence: Evidence, table: SpanTable, defined: Hits) -> Features:
    names = evidence.names
    emphasis = np.where(names.as_code, 1, 0.3)
    # The one rare name in a short prompt is what the prompt is about.
    rare = names.as_code * names.specificity**2
    alone = rare**2 / max(float(rare.sum()), 1) * (len(evidence.terms.hashes) < SHORT_PROMPT_TERMS)
    exact = _of_symbols(table, defined, emphasis).clip(max=1)
    title = _of_symbols(table, defined, emphasis * names.in_title).clip(max=1)
    specific = _of_symbols(table, defined, emphasis * names.specificity * (1 + np.log(names.counts)))
    parent = table.parent[table.symbol]
    return {
        "name_exact": exact[table.symbol],
        "name_exact_title": title[table.symbol],
        "name_specific": np.log1p(specific[table.symbol]),
        "name_alone": _of_symbols(table, defined, alone)[table.symbol],
        "class_exact": exact[parent],
        "class_exact_title": title[parent],
        "name_and_class": exact[table.symbol] * exact[parent],
        "defines": sums(defined.span, (emphasis * names.specificity)[defined.key], len(table)).clip(max=2),
    }


def _frames(evidence: Evidence, slots: Ints, table: SpanTable) -> Features:
    """What the prompt points to with a line number, as a stack trace does."""
    line_named, function_named = np.zeros(len(table)), np.zeros(len(table.parent))
    places = {slot: place for place, slot in enumerate(slots.tolist())}
    for found in evidence.named:
        if found.mention.line and (place := places.get(found.slot)) is not None:
            document, first_line = table.documents[place], table.first_line[place]
            weight = found.certainty * (0.5 + 0.5 / (1 + found.depth))
            span = table.span_of_line[first_line + min(found.mention.line, len(document.flags)) - 1]
            line_named[span] = max(line_named[span], weight)
            # The trace may come from another version of the file, so the function's name is surer than the line.
            for line in document.lines_of(Field.DEFINES << FIELD_SHIFT | hashed(found.mention.function)).tolist():
                symbol = table.symbol[table.span_of_line[first_line + line]]
                function_named[symbol] = max(function_named[symbol], weight)
    return {"line_named": line_named, "frame_function": function_named[table.symbol]}


def _shape(table: SpanTable) -> Features:
    columns, symbols = table.columns, table.symbols[:, table.symbol]
    lines = columns[SpanColumn.END] - columns[SpanColumn.START] + 1
    has_symbol = columns[SpanColumn.SYMBOL] > 0
    return {
        "chars": np.log(columns[SpanColumn.CHARS]),
        "code_lines": np.log1p(lines - columns[SpanColumn.COMMENTS]),
        "comment_share": columns[SpanColumn.COMMENTS] / lines,
        "branches": np.log1p(columns[SpanColumn.BRANCHES]),
        "is_function": has_symbol & (symbols[SymbolColumn.KIND] == KINDS.index("function")),
        "is_class": symbols[SymbolColumn.KIND] == KINDS.index("class"),
        "is_private": symbols[SymbolColumn.UNDERSCORES] == 1,
        "is_special": symbols[SymbolColumn.UNDERSCORES] > 1,
        "symbol_lines": np.log1p(symbols[SymbolColumn.END] - symbols[SymbolColumn.START]),
        "opens_symbol": columns[SpanColumn.START] <= symbols[SymbolColumn.LINE],
        "closes_symbol": columns[SpanColumn.END] == symbols[SymbolColumn.END],
        "is_first": np.arange(len(table)) == table.first[table.file],
        "file_spans": np.log(table.counts)[table.file],
    }


def _meaning(evidence: Evidence, slots: Ints, table: SpanTable) -> Features:
    snapshot, meaning = evidence.snapshot, evidence.meaning
    if snapshot.vectors is None or meaning is None:
        return {}
    likeness = np.full(len(table), np.nan, np.float32)
    for slot, first in zip(slots.tolist(), table.first.tolist(), strict=True):
        if (rows := snapshot.vectors.of_spans(slot, snapshot.at(slot))) is not None:
            likeness[first : first + len(rows)] = rows.astype(np.float32) @ meaning
    known = likeness[~np.isnan(likeness)]
    values = np.nan_to_num(standardised(likeness, known if len(known) else np.zeros(1)))
    return {"meaning": values, "meaning_in_file": values - table.best_in_file(values)[table.file]}


def _called(table: SpanTable, promise: Floats) -> Features:
    """What the most promising spans call. A fault often lies one step below the function that a report names."""
    keys, weights = [np.zeros(0, np.uint32)], [np.zeros(0)]
    for span in largest(promise, CALLING_SPANS).tolist():
        document, symbol = table.documents[table.file[span]], table.symbol[span]
        is_function = table.name_line[symbol] >= 0 and table.symbols[SymbolColumn.KIND, symbol] == 0
        start, end = (
            table.symbols[[SymbolColumn.START, SymbolColumn.END], symbol] if is_function else table.columns[:2, span]
        )
        first, last = document.keys.searchsorted(_REFERENCES)
        offsets = document.offsets[first : last + 1]
        lines = document.lines[offsets[0] : offsets[-1]]
        inside = ((lines >= start - 1) & (lines < end)).nonzero()[0]
        keys.append(np.unique(document.keys[first + offsets.searchsorted(inside + offsets[0], "right") - 1]))
        weights.append(np.full(len(keys[-1]), promise[span]))
    called, which = np.unique(np.concatenate(keys) & HASH_MASK, return_inverse=True)
    (hits,) = table.hits(in_field(Field.DEFINES, called))
    shares = sums(which, np.concatenate(weights), len(called)) / sums(hits.key, None, len(called)).clip(1)
    return {"called": np.sqrt(_of_symbols(table, hits, shares)[table.symbol])}
