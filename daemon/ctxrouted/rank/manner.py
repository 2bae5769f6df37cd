"""Features of a request's form, which say whether any code will be wanted, and not which."""

from ctxroute.text.query import Query, parse_query

OPENING_WORDS = 4

# Kinds of word. The trees learn what each kind foretells, so a missing word costs little.
_KINDS = {
    "chore": """commit push pull pr merge branch rebase stash tag release deploy publish git checkout squash amend
        main origin remote upstream staged unstaged worktree ci restart kill install""",
    "run": "run rerun retry start stop launch try again status wait poll monitor",
    "assent": "yes yeah yep yup ok okay sure go ahead proceed continue please next do sounds agreed both",
    "refusal": "no nope nah not don never skip cancel nevermind",
    "thanks": "thanks thank great nice perfect cool awesome good done works worked",
    "change": """add fix implement change update remove delete rename refactor make move replace create support allow
        use avoid prevent improve simplify handle extract convert rewrite should instead""",
    "inspect": "review investigate explore explain analyze analyse audit check verify look read summarize plan compare",
    "trouble": "error fail failure bug broken wrong crash exception issue still regression traceback expected panic",
    "person": "i we you me us my our your let lets",
}


_BY_WORD = {word: kind for kind, words in _KINDS.items() for word in words.split()}


def manner_of(query: Query) -> dict[str, float]:
    words = [word.lower() for word in query.words]
    kinds = [_kind_of(word) for word in words]
    return {
        "chars": len(query.text),
        "lines": query.text.count("\n"),
        "is_question": "?" in query.text,
        "is_command": query.is_command,
        "has_link": "://" in query.text,
        "is_capitalised": query.text[:1].isupper(),
        "is_ascii": query.first_line.isascii(),
        **{f"{kind}_share": kinds.count(kind) / (len(words) + 1) for kind in _KINDS},
        **{f"opens_with_{kind}": kind in kinds[:OPENING_WORDS] for kind in _KINDS},
    }


def _kind_of(word: str) -> str:
    return _BY_WORD.get(word) or _BY_WORD.get(word.removesuffix("s").removesuffix("ing").removesuffix("ed"), "")


MANNER = tuple(manner_of(parse_query("")))  # the names
