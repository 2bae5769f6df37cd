"""Hearing of changes to a project, without watching the ignored trees inside it."""

import contextlib
import itertools
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

MAX_WATCHES = 400  # each costs a thread
LARGE_TREE_FOLDERS = 40  # an unlisted tree above this size is worth splitting a watch to avoid

# Without this filter our own reads would come back as events.
_EVENTS: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileDeletedEvent, events.FileMovedEvent),
    *(events.DirCreatedEvent, events.DirDeletedEvent, events.DirMovedEvent, events.EventsLostEvent),
]

_Watch = tuple[str, bool, int]  # folder, recursive, inode


class Watcher(events.FileSystemEventHandler):
    """Calls `on_file` with an absolute path, or `on_unknown` when anything may have changed."""

    def __init__(self, root: Path, on_file: Callable[[str], None], on_unknown: Callable[[], None]) -> None:
        self._root = str(root)
        self._on_file = on_file
        self._on_unknown = on_unknown
        self._observer = Observer(timeout=3600)
        self._watches: dict[_Watch, ObservedWatch] = {}
        self.problem: str | None = None

    def cover(self, paths: Iterable[str], extra_folders: Iterable[str]) -> bool:
        """Watch the folders of these files. True if that took a new watch, which has missed what came before."""
        planned = [*_plan(self._root, _folders_of(self._root, paths)), *((folder, False) for folder in extra_folders)]
        wanted = {(folder, recursive, inode) for folder, recursive in planned if (inode := _inode(folder))}
        try:
            if len(wanted) > MAX_WATCHES:
                raise OSError(f"leaving out the ignored folders would take over {MAX_WATCHES} watches")
            added = self._schedule(wanted)
        except OSError as error:
            self._observer.unschedule_all()
            self._watches.clear()
            self.problem = f"{error.strerror or error}; looking for changes at each prompt instead"
            return False
        self.problem = None
        return added

    def close(self) -> None:
        self._observer.stop()
        if self._observer.is_alive():
            self._observer.join()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if event.is_directory:
            self._on_unknown()
            return
        for path in filter(None, (event.src_path, event.dest_path)):
            self._on_file(os.fsdecode(path))

    def on_events_lost(self, event: events.FileSystemEvent) -> None:
        self._on_unknown()

    def _schedule(self, wanted: set[_Watch]) -> bool:
        if not self._observer.is_alive():
            self._observer.start()
        # A watch ends with its folder, even if another of that name takes its place.
        alive = {emitter.watch for emitter in self._observer.emitters if emitter.should_keep_running()}
        for key, watch in list(self._watches.items()):
            if key not in wanted or watch not in alive:
                self._observer.unschedule(self._watches.pop(key))
        missing = wanted - self._watches.keys()
        for key in missing:
            with contextlib.suppress(FileNotFoundError, NotADirectoryError, PermissionError):
                self._watches[key] = self._observer.schedule(self, key[0], recursive=key[1], event_filter=_EVENTS)
        return bool(missing & self._watches.keys())


def _folders_of(root: str, paths: Iterable[str]) -> set[str]:
    folders = {root}
    for folder in {f"{root}/{path}".rpartition("/")[0] for path in paths}:
        while folder not in folders:
            folders.add(folder)
            folder = folder.rpartition("/")[0]
    return folders


def _plan(root: str, listed: set[str]) -> Iterator[tuple[str, bool]]:
    """Flat watches on the way down to each tree to avoid, and recursive ones beside them."""
    children = {folder: _subfolders(folder) for folder in listed}
    avoided = {child for found in children.values() for child in found if child not in listed and _is_avoided(child)}
    flat = _folders_of(root, (folder.removeprefix(f"{root}/") for folder in avoided))
    for folder in flat:
        yield folder, False
        yield from ((child, True) for child in children[folder] if child not in flat and child not in avoided)


def _subfolders(folder: str) -> list[str]:
    try:
        with os.scandir(folder) as entries:
            return [entry.path for entry in entries if entry.is_dir(follow_symlinks=False)]
    except OSError:
        return []


def _is_avoided(folder: str) -> bool:
    if folder.endswith("/.git"):
        return True
    return next(itertools.islice(os.walk(folder), LARGE_TREE_FOLDERS, None), None) is not None


def _inode(folder: str) -> int:
    try:
        return os.stat(folder).st_ino
    except OSError:
        return 0
