"""The user's config.toml and a project's .ctxroute.toml. A bad setting is reported, and its default is used."""

import os
import re
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any
from zlib import crc32

from ctxroute import locations
from ctxroute.repo.file_types import LANGUAGE_NAMES
from ctxroute.repo.sources import decode, read_regular
from ctxroute.storage import Stamp, stamp

PROJECT_FILE = ".ctxroute.toml"


@dataclass(frozen=True)
class Settings:
    budget_tokens: int = 8000
    model: str = "minishlab/potion-code-16M-v2"
    idle_minutes: float = 120
    compression: str = "local"
    compression_key_file: str = ""
    compression_model: str = "claude-haiku-5-5"
    compression_url: str = "https://api.anthropic.com"
    strict_edits: bool = False
    token_budget: int = 0  # none
    token_budget_hours: float = 5
    guard_allow_rules: Sequence[str] = ()
    guard_allow_paths: Sequence[str] = ()
    warn_at_percent: float = 70
    spec_roots: Sequence[str] = ()
    holdout_percent: float = 0
    port: int = 0  # none
    languages: Sequence[tuple[str, str]] = ()  # endings of names, each with its language
    problems: tuple[str, ...] = ()

    def holds_out(self, session: str) -> bool:
        """Whether this conversation is one of the random share that gets no routing, for comparison."""
        return crc32(session.encode(errors="replace")) % 10_000 < 100 * self.holdout_percent


@dataclass(frozen=True)
class _Rule:
    allowed: str
    accepts: Callable[[Any], bool]
    in_project: bool = False  # a repository is not trusted, so most keys are the user's alone


def _matching(pattern: str) -> Callable[[Any], bool]:
    return lambda value: type(value) is str and re.fullmatch(pattern, value) is not None


def _is_words(value: Any) -> bool:
    return type(value) is list and all(type(each) is str and "\0" not in each for each in value)


def _is_language_table(value: Any) -> bool:
    return type(value) is dict and all(ending and name in LANGUAGE_NAMES for ending, name in value.items())


_RULES = {
    "budget_tokens": _Rule("a whole number from 100 to 8000", lambda v: type(v) is int and 100 <= v <= 8000, True),
    "model": _Rule('a hub name, a folder or "none"', lambda v: type(v) is str and bool(v.strip())),
    "idle_minutes": _Rule("a number above 0", lambda v: type(v) in (int, float) and v > 0),
    "compression": _Rule('"local" or "anthropic"', _matching("local|anthropic")),
    "compression_key_file": _Rule("a path that starts with / or ~/", _matching(r"~?/[^\0]+")),
    "compression_model": _Rule("a model's name", _matching(r"\S+")),
    "compression_url": _Rule(
        "an https URL, or an http one on this machine",
        _matching(r"https://\S+|http://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(/\S*)?"),
    ),
    "strict_edits": _Rule("true or false", lambda v: type(v) is bool),
    "token_budget": _Rule("a whole number of tokens, or 0 for none", lambda v: type(v) is int and v >= 0),
    "token_budget_hours": _Rule("a number above 0, up to 168", lambda v: type(v) in (int, float) and 0 < v <= 168),
    "warn_at_percent": _Rule("a number from 1 to 100", lambda v: type(v) in (int, float) and 1 <= v <= 100),
    "holdout_percent": _Rule("a number from 0 to 100", lambda v: type(v) in (int, float) and 0 <= v <= 100),
    "port": _Rule("a whole number from 1 to 65535, or 0 for none", lambda v: type(v) is int and 0 <= v <= 65535),
    "languages": _Rule(
        f'a table such as {{ ".inc" = "php" }}, whose languages are among {", ".join(sorted(LANGUAGE_NAMES))}',
        _is_language_table,
        True,
    ),
    "spec_roots": _Rule("a list of folders", _is_words),
    "guard_allow_rules": _Rule("a list of the guard's rule names", _is_words),
    "guard_allow_paths": _Rule("a list of paths", _is_words),
}


def user_file() -> str:
    return f"{locations.config_folder()}/config.toml"


def load_settings(root: Path | None = None) -> Settings:
    """Cheap enough to call on every prompt, so edits apply at once."""
    settings = _with_file(Settings(), user_file(), stamp(user_file()), False)
    if root:
        path = f"{root}/{PROJECT_FILE}"
        settings = _with_file(settings, path, stamp(path), True)
    model = locations.variable("CTXROUTE_MODEL")
    return replace(settings, model=model) if model else settings


@lru_cache(maxsize=64)
def _with_file(settings: Settings, path: str, version: Stamp | None, in_project: bool) -> Settings:
    if version is None:
        return settings
    # The user's file is often a link into their dotfiles; a repository's must not lead anywhere.
    data = read_regular(path if in_project else os.path.realpath(path))
    if data is None:
        return _with_problem(settings, f"{path}: not a readable, regular file; using the defaults")
    try:
        values = tomllib.loads(decode(data))
    except (ValueError, RecursionError) as error:
        return _with_problem(settings, f"{path}: not valid UTF-8 TOML: {error}; using the defaults")
    rules = {key: rule for key, rule in _RULES.items() if rule.in_project or not in_project}
    for key, value in values.items():
        if key not in rules:
            problem = f"{key[:40]!r} is not a setting of this file, which takes {', '.join(rules)}"
        elif not rules[key].accepts(value):
            kept = getattr(settings, key)
            problem = f"{key} must be {rules[key].allowed}; " + (
                "ignoring it" if type(kept) is tuple else f"using {kept}"
            )
        else:
            settings = replace(settings, **{key: _frozen(value, getattr(settings, key))})
            continue
        settings = _with_problem(settings, f"{path}: {problem}")
    return settings


def _frozen(value: Any, before: Any) -> Any:
    """The value in a form that can be hashed. A project's table comes before the user's, and does not replace it."""
    if type(value) is dict:
        return (*value.items(), *before)
    return tuple(value) if type(value) is list else value


def _with_problem(settings: Settings, problem: str) -> Settings:
    return replace(settings, problems=(*settings.problems, problem)[:10])
