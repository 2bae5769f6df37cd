"""What a file's name says of its worth, where git does not keep it."""

import re

from ctxroute.repo.roles import OUTPUT_FOLDERS

_PRECIOUS = re.compile(
    r"\.env(?:\.(?!example|sample|template|test|bak)\w+)*|\.dev\.vars|master\.key|.*\.(?:sqlite3?|db|duckdb|tfstate)"
)
_FOR_TESTS = re.compile(r"(?<![a-z])(?:tests?|te?mp|cache|thumbs)(?![a-z])")
_CLUTTER_FOLDERS = OUTPUT_FOLDERS | frozenset(
    """.cache .npm .pnpm-store .turbo .svelte-kit .parcel-cache .vite .build .trash cache caches coverage deriveddata
    htmlcov logs obj out playwright-report temp test-results tmp trash""".split()
)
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
    """Whether tools make it again, or it is a cache or a log. The path counts from a project or from home."""
    lowered = path.lower()
    return not _CLUTTER_FOLDERS.isdisjoint(lowered.split("/")) or bool(_CLUTTER.search(lowered))
