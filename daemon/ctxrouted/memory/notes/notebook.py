"""The notes of all projects: taking them, and finding them again."""

import hashlib
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ctxroute.config.settings import load_settings
from ctxroute.errors import CtxrouteError
from ctxroute.privacy.sensitive import is_sensitive
from ctxroute.text.terms import terms_in
from ctxrouted.memory.notes import commands, summaries
from ctxrouted.memory.notes.clues import ClueIndex, clues_of
from ctxrouted.memory.notes.extract import EXTRACT_CHARS, Extract, cleaned, extract, shorten
from ctxrouted.memory.notes.note import COLUMNS, Note, paths_named
from ctxrouted.memory.notes.worker import Worker
from ctxrouted.memory.store import Store

MAX_NOTES = 1000  # in a project
MAX_AGE_SECONDS = 180 * 86400
LONG_CHARS = 1000  # a success that prints less needs no note, and a failure no model
COMMAND_CHARS = 100
MAX_COMMAND_CHARS = 10_000  # a longer one writes a file
CALLS_KEPT = 50
FIXES_KEPT = 20
CANDIDATES = 10

IsHidden = Callable[[str], bool]


@dataclass(frozen=True)
class Recalled:
    id: str
    text: str


@dataclass(frozen=True)
class _Call:
    root: Path
    session: str
    id: str
    at: float
    command: str
    output: str
    failed: bool
    edited: list[tuple[float, str]]
    summarise: bool

    @property
    def job(self) -> str:
        return _hash(self.session, commands.essence(self.command))


class Notebook:
    def __init__(self, store: Store, *, model_timeout: float = summaries.TIMEOUT_SECONDS) -> None:
        self._store = store
        self._model_timeout = model_timeout
        self._model_problem: str | None = None
        self._indexes: dict[Path, ClueIndex] = {}
        self._writing = threading.RLock()
        self._taker = Worker("notes", capacity=200)
        self._summariser = Worker("summaries", capacity=20)  # apart, so that a slow model holds up no note
        store.run("PRAGMA secure_delete = ON")

    @property
    def problem(self) -> str | None:
        """Why the summaries that the user asked for are not being written."""
        settings = load_settings()
        return (summaries.setup_problem(settings) or self._model_problem) if settings.compression != "local" else None

    def observe(
        self,
        root: Path,
        session: str,
        call_id: str,
        at: float,
        command: str,
        output: str,
        failed: bool,
        edited: list[tuple[float, str]],
        *,
        summarise: bool = True,
    ) -> None:
        """Returns at once, except with `summarise=False`: old transcripts come faster than a queue would empty."""
        call = _Call(root, session, _hash(call_id or repr(at)), at, command, output, failed, list(edited), summarise)
        if summarise:
            self._taker.submit(lambda: self._take(call))
        else:
            self._take(call)

    def recall(self, root: Path, session: str, text: str, now: float, is_hidden: IsHidden) -> Recalled | None:
        """The one note from another conversation that clearly bears on `text`."""
        index = self._indexes.get(root) or self._indexes.setdefault(root, self._load_index(root))
        for note_id in index.matches(text)[:CANDIDATES]:
            for note in self._notes(root, "AND id = ?", note_id):
                if note.session != session and now - note.at < MAX_AGE_SECONDS and note.is_shown(is_hidden):
                    return Recalled(note.id, note.text)
        return None

    def search(self, root: Path, text: str, limit: int, is_hidden: IsHidden) -> list[Note]:
        """Those that share most terms with `text`, the newest first among equals."""
        wanted = set(terms_in(text))
        scored = [
            (len(wanted.intersection(terms_in(f"{note.text} {note.extract}"))), note)
            for note in self._notes(root, "ORDER BY at DESC")
        ]
        ranked = (note for score, note in sorted(scored, key=lambda pair: -pair[0]) if score)
        return list(islice((note for note in ranked if note.is_shown(is_hidden)), limit))

    def recent(self, root: Path, limit: int, is_hidden: IsHidden) -> list[Note]:
        return list(islice((note for note in self._notes(root, "ORDER BY at DESC") if note.is_shown(is_hidden)), limit))

    def stats(self, root: Path) -> dict[str, int]:
        notes = self._notes(root, "")
        sizes = self._store.run("SELECT output_chars FROM notes WHERE project = ?", root)
        return {
            "notes": len(notes),
            "failures": sum(note.failed for note in notes),
            "fixed": sum(note.fixed_by is not None for note in notes),
            "summarised": sum(note.summary is not None for note in notes),
            "output_chars": sum(size for (size,) in sizes),
            "note_chars": sum(len(note.text) for note in notes),
        }

    def forget(self, root: Path | None) -> None:
        """Call after erasing the rows."""
        self._taker.flush()
        with self._writing:
            if self._store.run("SELECT 1 FROM notes WHERE ?1 IS NULL OR project = ?1 LIMIT 1", root):
                self._store.erase(["notes"], root)  # these were still in the queue
            self._indexes.clear()

    def flush(self) -> None:
        self._taker.flush()
        self._summariser.flush()

    def close(self) -> None:
        self._taker.close()
        self._summariser.close()

    def _take(self, call: _Call) -> None:
        if len(call.command) > MAX_COMMAND_CHARS or not commands.deserves_note(call.command):
            return
        output = cleaned(call.output, call.root)
        found = extract(output)
        failed = call.failed or (found.shows_failure and commands.hides_status(call.command))
        with self._writing:
            changed = not failed and self._end_failures(call)
            if found.text and (failed or len(output) >= LONG_CHARS):
                changed |= self._write(call, found, failed, output)
            if changed and call.summarise:
                self._indexes[call.root] = self._load_index(call.root)  # here, so that no prompt pays for it
            elif changed:
                self._indexes.pop(call.root, None)

    def _end_failures(self, call: _Call) -> bool:
        ended = self._store.run(
            "SELECT id, since FROM notes WHERE project = ? AND job = ? AND failed AND fixed_by IS NULL AND at <= ?",
            *(call.root, call.job, call.at),
        )
        for note_id, since in ended:
            edits = [path for at, path in reversed(call.edited) if since <= at <= call.at and not is_sensitive(path)]
            files = "\n".join(islice(dict.fromkeys(edits), FIXES_KEPT))
            self._store.run("UPDATE notes SET fixed_by = ? WHERE project = ? AND id = ?", files, call.root, note_id)
        return bool(ended)

    def _write(self, call: _Call, found: Extract, failed: bool, output: str) -> bool:
        # Line numbers, timings and addresses change between repeats of one failure.
        note_id = _hash(call.job, re.sub(r"\b\d\w*", "", f"failed {found.findings}") if failed else "")
        rows = self._store.run(
            "SELECT at, calls, since, fixed_by, summary, paths FROM notes WHERE project = ? AND id = ?",
            *(call.root, note_id),
        )
        last, calls, since, fixed_by, summary, old_paths = rows[0] if rows else (call.at, "", call.at, None, None, "")
        if call.id in calls or call.at < last:
            return False
        command = cleaned(call.command, call.root)
        shown = shorten(commands.essence(command), COMMAND_CHARS)
        paths = paths_named(command, "\n".join((*found.findings, found.verdict)))
        row = {
            "project": call.root,
            "at": call.at,
            "id": note_id,
            "session": call.session,
            "job": call.job,
            "calls": " ".join([*calls.split(), call.id][-CALLS_KEPT:]),
            "since": since if fixed_by is None else call.at,
            "failed": failed,
            "command": shown,
            "extract": found.text,
            "summary": summary if failed else None,
            "paths": "\n".join(sorted({*paths.splitlines(), *old_paths.splitlines()})) if summary else paths,
            "clues": clues_of(found.findings) if failed or found.shows_failure else "",
            "output_chars": len(call.output),
        }
        self._store.run(f"REPLACE INTO notes ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", *row.values())
        self._store.run(
            "DELETE FROM notes WHERE rowid IN "
            "(SELECT rowid FROM notes WHERE project = ? ORDER BY at DESC LIMIT -1 OFFSET ?)",
            *(call.root, MAX_NOTES),
        )
        if call.summarise and not rows and len(output) >= LONG_CHARS and load_settings().compression != "local":
            root, text = call.root, summaries.excerpt(shown, found.text, output)
            self._summariser.submit(lambda: self._summarise(root, note_id, text))
        return True

    def _summarise(self, root: Path, note_id: str, text: str) -> None:
        settings, notes = load_settings(), self._notes(root, "AND id = ?", note_id)
        if settings.compression == "local" or not notes:  # switched off, or forgotten, while this waited
            return
        try:
            reply = cleaned(summaries.ask_model(settings, text, self._model_timeout), root)
        except CtxrouteError as error:
            self._model_problem = str(error)
            return
        self._model_problem = None
        self._store.run(
            "UPDATE notes SET summary = ?, paths = paths || ? WHERE project = ? AND id = ?",
            *(shorten(reply, EXTRACT_CHARS) or None, "\n" + paths_named(notes[0].command, reply[:2000]), root, note_id),
        )

    def _load_index(self, root: Path) -> ClueIndex:
        return ClueIndex(
            self._store.run("SELECT id, clues FROM notes WHERE project = ? ORDER BY fixed_by IS NULL, at DESC", root)
        )

    def _notes(self, root: Path, clause: str, *values: str) -> list[Note]:
        rows = self._store.run(f"SELECT {COLUMNS} FROM notes WHERE project = ? {clause}", root, *values)
        return [Note(*row) for row in rows]


def _hash(*parts: str) -> str:
    return hashlib.blake2b("\0".join(parts).encode(errors="replace"), digest_size=6).hexdigest()
