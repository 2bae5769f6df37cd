"""What the embedding model makes of a prompt."""

from ctxroute.text.query import Query
from ctxroute.text.terms import STOP_WORDS
from ctxrouted.arrays import Floats
from ctxrouted.index.model import as_words
from ctxrouted.index.vectors import Vectors

EMBEDDED_CHARS = 1500


def prompt_vector(vectors: Vectors, query: Query) -> Floats:
    """The first line and the whole count equally. What all the project's files have in common is taken out."""
    parts = (as_words(part).split() for part in (query.first_line, query.text[:EMBEDDED_CHARS]))
    texts = [" ".join(word for word in words if word not in STOP_WORDS) for words in parts]
    vector: Floats = vectors.model.embed(texts).sum(axis=0)
    common = vectors.common
    return vector - common * (common @ vector)


def standardised(values: Floats, sample: Floats) -> Floats:
    """In standard deviations from the mean, which keeps the fitted weights right for any model."""
    deviations: Floats = (values - sample.mean()) / (sample.std() + 1e-6)
    return deviations.clip(-4, 6)
