"""What a file's name says of its worth, where git does not keep it."""

import re

from ctxroute.repo.roles import DEPENDENCY_FOLDERS, OUTPUT_FOLDERS

_PRECIOUS = re.compile(
    r"\.env(?:\.(?!example|sample|template|test|bak)\w+)*|\.dev\.vars|master\.key|.*\.(?:sqlite3?|db|duckdb|tfstate)"
)
_FOR_TESTS = re.compile(r"(?<![a-z])(?:tests?|te?mp|cache|thumbs)(?![a-z])")
_TOOLS_FOLDERS = DEPENDENCY_FOLDERS | frozenset(
    """.cache .npm .pnpm-store .turbo .svelte-kit .parcel-cache .vite .build .trash caches deriveddata dist htmlcov
    playwright-report test-results""".split()
)
# Further down, these are as likely to be the names of a program's own parts.
_TOP_FOLDERS = OUTPUT_FOLDERS | frozenset("cache coverage log logs obj out temp tmp trash".split())
_CLUTTER = re.compile(
    r"(?:\.(?:bak|class|ds_store|lock|log|o|orig|out|pid|py[co]|rej|sock|sw[op]|te?mp|tsbuildinfo)|~|-lock\.(?:json|yaml))$"
    r"|\.(?:egg-info|app)(?:/|$)|(?:^|/)(?:\.coverage|\.cargo/(?:registry|git)|\.m2/repository|go/pkg|pnpm/store|apt/lists)"
    r"(?:/|$)"
)


def is_precious(path: str) -> bool:
    """Whether it is one of the files that git ignores and nothing makes again: local secrets, or a database."""
    name = path.rpartition("/")[2].lower()
    return bool(_PRECIOUS.fullmatch(name)) and not _FOR_TESTS.search(name)


def is_clutter(path: str) -> bool:
    """Whether tools make it again, or it is a cache or a log. The path counts from a project's root."""
    top = path.lower().lstrip("/").partition("/")[0]
    return top in _TOP_FOLDERS or is_clutter_anywhere(path)


def is_clutter_anywhere(path: str) -> bool:
    """The same for a path that may count from any folder."""
    parts = path.lower().lstrip("/").split("/")
    in_programs_folder = parts[0][:1] == "." and not _TOP_FOLDERS.isdisjoint(parts)
    return in_programs_folder or not _TOOLS_FOLDERS.isdisjoint(parts) or bool(_CLUTTER.search(path.lower()))
