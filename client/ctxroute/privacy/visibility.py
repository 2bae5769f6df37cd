"""The one answer to "may this path be shown here, now?"."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from ctxroute.agents.claude.command_line import command_line_of
from ctxroute.agents.events import Place
from ctxroute.config import keywords, switches
from ctxroute.errors import CtxrouteError
from ctxroute.privacy.deny import DenyRules, deny_rules
from ctxroute.privacy.origins import (
    is_made_by_tools,
    is_real,
    is_written_like_a_file,
    paths_meant,
    paths_named,
    words_like_paths,
)
from ctxroute.privacy.sensitive import is_sensitive
from ctxroute.repo.clones import clones_in, folders_let_in
from ctxroute.repo.ignore_files import OWN_FILE, GitIgnore, IgnoreTree
from ctxroute.repo.listing import entries_of
from ctxroute.repo.project import main_checkout, marked_root
from ctxroute.repo.roles import is_noise

MAX_FILES = 300_000
MAX_DEPTH = 100  # of folders
WITHHELD = "(withheld: it concerns a hidden file)"

OnNested = Callable[[Path], None]  # told of each nested repository before it is listed


class Hidden(StrEnum):
    """Why a path is not shown."""

    OFF = "ctxroute is switched off for it"
    OUTSIDE = "it is outside the project"
    DENIED = "a rule in Claude Code's settings forbids reading it, or asks first"
    EXCLUDED = f"{OWN_FILE} ignores it"
    SENSITIVE = "its name marks it as holding secrets, so it is never sent"
    OUT_OF_BOUNDS = "Claude Code's settings block reading outside its working folders"
    IGNORED = "git ignores it"
    UNKNOWN = "the ignore rules that bear on it cannot be read"


# These rules are so broad that they would also match a path in a library, or one that counts from another folder.
_OF_REAL_PATHS = (Hidden.SENSITIVE, Hidden.OUT_OF_BOUNDS, Hidden.IGNORED)


class Visibility:
    """The rules of the project at `root`, for the agent at `place`. Paths count from the root, unless absolute.

    It reads each rule once, on first need, so make a new one for each event or request.
    """

    def __init__(self, root: Path, place: Place, *, heeds_switch: bool = True) -> None:
        self.root = root
        self.place = place
        self._heeds_switch = heeds_switch
        self._reasons: dict[str, Hidden | None] = {}
        self._boundaries = {"": ""}
        self._nested: dict[str, Visibility] = {}
        self._listed: frozenset[str] = frozenset()

    @property
    def problems(self) -> tuple[str, ...]:
        """What is wrong in the agent's settings."""
        return self._denied.problems

    def hides(self, path: str) -> bool:
        return self.why_hidden(path) is not None

    def why_hidden(self, path: str) -> Hidden | None:
        if path not in self._reasons:
            try:
                self._reasons[path] = self._judge(path)
            except (CtxrouteError, TimeoutError):
                self._reasons[path] = Hidden.UNKNOWN
        return self._reasons[path]

    def hides_text(self, text: str, origins: Iterable[str] = ()) -> bool:
        """Whether a stored text names a hidden path, or came from one. `origins` are as `paths_named` gives them."""
        return self._is_off or any(map(self._hides_origin, {*origins, *paths_named(text, self.root)}))

    def screened(self, text: str) -> str:
        """A person's own words, without the hidden paths that they name."""
        if self._is_off:
            return text and WITHHELD
        for word in sorted(words_like_paths(text), key=len, reverse=True):
            if any(map(self._hides_origin, paths_meant([word], self.root))):
                text = text.replace(word, "(a hidden file)")
        return text

    def candidates(self, seconds: float = 120, on_nested: OnNested = lambda _: None) -> list[str]:
        """The sorted paths that some agent may be shown, less binaries and the like.

        Conversations with different rules share one index, so each path must still pass `hides`.
        Raises `TimeoutError` after `seconds`.
        """
        paths = set(self._list(time.monotonic() + seconds, on_nested))
        if len(paths) > MAX_FILES:
            raise CtxrouteError(f"over {MAX_FILES:,} files; list the folders to leave out in {OWN_FILE}")
        self._listed = frozenset(paths)
        return sorted(paths)

    def _judge(self, path: str) -> Hidden | None:
        if self._is_off:
            return Hidden.OFF
        if path.startswith("../") or "/../" in path or "\0" in path:
            return Hidden.OUTSIDE
        if path.startswith("/"):
            folder, name = os.path.split(path)
            # A link and its target may lie in different projects.
            places = dict.fromkeys([os.path.realpath(path), os.path.join(os.path.realpath(folder), name)])
            return next(filter(None, (self._judge_elsewhere(Path(place)) for place in places)), None)
        if path.count("/") > MAX_DEPTH:
            return Hidden.UNKNOWN
        if self._denied.covers(path):
            return Hidden.DENIED
        reason = self._judge_by_project(path)
        if reason in (None, Hidden.IGNORED) and self._denied.is_out_of_bounds(path):
            return Hidden.OUT_OF_BOUNDS
        return reason

    def _judge_elsewhere(self, path: Path) -> Hidden | None:
        """An absolute path lies in another project, which has rules of its own, or in none."""
        root = marked_root(path.parent) or path.parent
        theirs = Visibility(root, replace(self.place, start=self.place.start or self.root))
        return theirs.why_hidden(os.path.relpath(path, root))

    def _judge_by_project(self, path: str) -> Hidden | None:
        boundary = self._boundary(path.rpartition("/")[0])
        if self._is_excluded(path, boundary):
            return Hidden.EXCLUDED
        if path in self._listed:  # a moment ago, which spares the cold hook reading git's rules
            return None
        if is_sensitive(f"{self.root}/{path}"):
            return Hidden.SENSITIVE
        if boundary and (reason := self._inside(boundary).why_hidden(path.removeprefix(boundary))):
            return reason
        is_ignored = self._git.excludes(boundary or path) and not (boundary and boundary.startswith(self._let_in))
        return Hidden.IGNORED if is_ignored else None

    def _hides_origin(self, origin: str) -> bool:
        path = origin.removeprefix("/")
        reason = self.why_hidden(path) if path else None
        if path.startswith("/") and not os.path.isdir(os.path.dirname(path)):
            return False  # a temporary folder, as a rule
        if reason is None or (reason == Hidden.IGNORED and is_made_by_tools(path)):
            return False
        return is_real(origin, self.root) or (reason not in _OF_REAL_PATHS and is_written_like_a_file(path))

    def _list(self, deadline: float, on_nested: OnNested) -> list[str]:
        entries = list(entries_of(self.root, deadline))
        # Looking for our ignore files in every folder would take as long as the listing.
        has_rules = len(self._own_ignores) > 1 or any(entry.endswith(OWN_FILE) for entry in entries)
        entries += sorted({clone for folder in self._let_in for clone in clones_in(self.root, folder)} - {*entries})
        paths = []
        for entry in entries:
            if entry.endswith("/"):
                if self._is_nested_repository(entry) and not self._is_excluded(entry, entry):
                    nested = self._list_nested(entry, deadline, on_nested)
                    paths += [path for path in nested if not self._is_excluded(path, entry)]
            elif self._may_be_listed(entry) and not (has_rules and self._is_excluded(entry, "")):
                paths.append(entry)
        return paths

    def _list_nested(self, boundary: str, deadline: float, on_nested: OnNested) -> Iterator[str]:
        inner = self._inside(boundary)
        on_nested(inner.root)
        if not inner._is_off:
            yield from (boundary + path for path in inner._list(deadline, on_nested) if not inner._denied.covers(path))

    def _may_be_listed(self, path: str) -> bool:
        """By its name alone. Our own files are left out: one names what is hidden, the other matches every keyword."""
        if path.count("/") > MAX_DEPTH or path.endswith((OWN_FILE, keywords.FILE)):
            return False
        return not (is_noise(path) or is_sensitive(f"{self.root}/{path}"))

    def _is_excluded(self, path: str, boundary: str) -> bool:
        return any(tree.excludes(path, boundary) for tree in self._own_ignores)

    def _is_nested_repository(self, boundary: str) -> bool:
        """False for a submodule that is not checked out, and for a worktree, which is a project of its own."""
        folder = self.root / boundary
        is_direct = len(folder.parts) <= MAX_DEPTH and os.path.realpath(folder) == str(folder)
        return is_direct and os.path.exists(folder / ".git") and not main_checkout(folder)

    def _boundary(self, folder: str) -> str:
        """The outermost nested repository that holds the folder, with a slash after it; or nothing."""
        if folder not in self._boundaries:
            boundary = self._boundary(folder.rpartition("/")[0])
            if not boundary and os.access(f"{self.root}/{folder}/.git", os.F_OK):
                boundary = f"{folder}/"
            self._boundaries[folder] = boundary
        return self._boundaries[folder]

    def _inside(self, boundary: str) -> "Visibility":
        """What a repository keeps back as a project of its own, it keeps back inside another too."""
        if boundary not in self._nested:
            self._nested[boundary] = Visibility(self.root / boundary, Place.nowhere(self.root / boundary))
        return self._nested[boundary]

    @cached_property
    def _is_off(self) -> bool:
        """Also if the project is gone, since its rules have gone with it."""
        return not os.path.isdir(self.root) or (self._heeds_switch and switches.why_off(self.root) is not None)

    @cached_property
    def _denied(self) -> DenyRules:
        place = self.place
        return deny_rules(self.root, place.start, place.agent_config, command_line=command_line_of(place.process))

    @cached_property
    def _own_ignores(self) -> list[IgnoreTree]:
        """A worktree lacks what is not committed, so its main checkout's rules count too."""
        return [IgnoreTree(top, OWN_FILE) for top in (self.root, main_checkout(self.root)) if top]

    @cached_property
    def _let_in(self) -> tuple[str, ...]:
        """Only those whose content git ignores as a whole. A list of what to keep names other folders too."""
        return tuple(folder for folder in folders_let_in(self.root) if self._git.excludes(f"{folder}any/"))

    @cached_property
    def _git(self) -> GitIgnore:
        return GitIgnore(self.root)
