"""Words and identifiers as search terms: split, lower-cased, stemmed, and also kept whole."""

import re
import threading

import Stemmer

MAX_WORD = 80

# Scripts written without spaces, or with particles attached: kana, Han, Hangul and Thai.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\u0e00-\u0e7f"
WORD = re.compile(rf"[^\W{_UNSPACED}]+|[{_UNSPACED}]+")
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![^\W\dA-Z_])|[A-Z]?[^\W\dA-Z_]+|\d+")

# English function words. They are rare in code, so their rarity would otherwise pass for meaning.
STOP_WORDS = frozenset(
    """a about after again also am an and are as at be because been being but by can could did didn do does doesn doing
    don for from had has have having he her here him his how i if in into is isn it its just let ll me more most much my
    no nor not of on or our out please she should so some such than that the their them then there these they this those
    to too us ve very was we were what when where which while who why will with would you your""".split()
)

_stemmer = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()  # a stemmer keeps state between calls


def split_identifier(word: str) -> list[str]:
    """`parseHTTPHeader_v2` gives parse, http, header, v, 2."""
    return [part.lower() for part in _PART.findall(word)]


def terms_of(word: str) -> list[str]:
    """The terms of one match of `WORD`. `get_query_set` and `getQuerySet` have the same."""
    if not word.isascii() and is_unspaced(word):
        return [word[index : index + 2] for index in range(max(len(word) - 1, 1))]
    if len(word) > MAX_WORD:
        return []
    parts = split_identifier(word)
    kept = [part for part in parts if len(part) > 1 and part not in STOP_WORDS]
    if len(parts) > 1:
        kept.append("".join(parts))
    with _stemming:
        stems: list[str] = _stemmer.stemWords(kept)
    return stems


def terms_in(text: str) -> list[str]:
    return [term for word in WORD.findall(text) for term in terms_of(word)]


def is_unspaced(word: str) -> bool:
    first = word[0]
    return any(low <= first <= high for low, high in zip(_UNSPACED[::3], _UNSPACED[2::3], strict=True))


def is_compound(word: str) -> bool:
    """Whether the word is written as only code is: with an underscore, or a capital inside it."""
    return "_" in word or (word[1:] != word[1:].lower() and word != word.upper())
