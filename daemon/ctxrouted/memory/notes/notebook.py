"""The notes of all projects: taking them, and finding them again."""

import hashlib
import re
import threading
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from ctxroute.config.settings import load_settings
from ctxroute.errors import CtxrouteError
from ctxroute.privacy.sensitive import is_sensitive
from ctxroute.privacy.visibility import Visibility
from ctxroute.text.terms import terms_in
from ctxrouted.memory.notes import commands, summaries
from ctxrouted.memory.notes.clues import ClueIndex, clues_of
from ctxrouted.memory.notes.extract import EXTRACT_CHARS, Extract, cleaned, extract, shorten
from ctxrouted.memory.notes.note import COLUMNS, Note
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


@dataclass(frozen=True)
class Run:
    """A shell command that has finished."""

    session: str
    call: str  # the tool call's id
    at: float
    cwd: str
    command: str
    output: str
    failed: bool
    edited: list[tuple[float, str]]  # the conversation's edits so far, with their times
    is_live: bool = True  # and not from an old transcript

    @property
    def id(self) -> str:
        return _hash(self.call or repr(self.at))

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

    @property
    def problem(self) -> str | None:
        """Why the summaries that the user asked for are not being written."""
        settings = load_settings()
        return (summaries.setup_problem(settings) or self._model_problem) if settings.compression != "local" else None

    def observe(self, run: Run, visibility: Visibility) -> None:
        """Take a note, if one is due. A live run is queued; old transcripts come faster than a queue would empty."""
        if run.is_live:
            self._taker.submit(lambda: self._take(run, visibility))
        else:
            self._take(run, visibility)

    def recall(self, visibility: Visibility, session: str, text: str, now: float) -> Note | None:
        """The one note from another conversation that clearly bears on `text`."""
        root = visibility.root
        index = self._indexes.get(root) or self._indexes.setdefault(root, self._load_index(root))
        for note_id in index.matches(text)[:CANDIDATES]:
            for note in self._notes(root, "AND id = ?", note_id):
                if note.session != session and now - note.at < MAX_AGE_SECONDS and note.is_shown(visibility):
                    return note
        return None

    def search(self, visibility: Visibility, text: str, limit: int) -> list[Note]:
        """The notes that share most terms with `text`, the newest first among equals."""
        wanted = set(terms_in(text))
        scored = [
            (len(wanted.intersection(terms_in(f"{note.text} {note.extract}"))), note)
            for note in self._notes(visibility.root, "ORDER BY at DESC")
        ]
        ranked = (note for score, note in sorted(scored, key=lambda pair: -pair[0]) if score)
        return list(islice((note for note in ranked if note.is_shown(visibility)), limit))

    def recent(self, visibility: Visibility, limit: int) -> list[Note]:
        notes = self._notes(visibility.root, "ORDER BY at DESC")
        return list(islice((note for note in notes if note.is_shown(visibility)), limit))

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

    def reload(self) -> None:
        """Call after rows have moved between projects."""
        self._indexes = {}

    def flush(self) -> None:
        self._taker.flush()
        self._summariser.flush()

    def close(self) -> None:
        self._taker.close()
        self._summariser.close()

    def _take(self, run: Run, visibility: Visibility) -> None:
        if len(run.command) > MAX_COMMAND_CHARS or not commands.deserves_note(run.command, run.cwd):
            return
        root = visibility.root
        output = cleaned(run.output, root)
        found = extract(output)
        run = replace(run, failed=run.failed or (found.shows_failure and commands.hides_status(run.command)))
        is_due = bool(found.text) and (run.failed or len(output) >= LONG_CHARS)
        origins = commands.origins_of(run.command, output, run.cwd, root) if is_due else set()
        is_due = is_due and not visibility.hides_text(found.text, origins)
        with self._writing:
            changed = not run.failed and self._end_failures(root, run)
            if is_due:
                changed |= self._write(root, run, found, output, origins)
            if changed and run.is_live:
                self._indexes[root] = self._load_index(root)  # here, so that no prompt pays for it
            elif changed:
                self._indexes.pop(root, None)

    def _end_failures(self, root: Path, run: Run) -> bool:
        ended = self._store.run(
            "SELECT id, since FROM notes WHERE project = ? AND job = ? AND failed AND fixed_by IS NULL AND at <= ?",
            *(root, run.job, run.at),
        )
        for note_id, since in ended:
            edits = [path for at, path in reversed(run.edited) if since <= at <= run.at and not is_sensitive(path)]
            files = "\n".join(islice(dict.fromkeys(edits), FIXES_KEPT))
            self._store.run("UPDATE notes SET fixed_by = ? WHERE project = ? AND id = ?", files, root, note_id)
        return bool(ended)

    def _write(self, root: Path, run: Run, found: Extract, output: str, origins: set[str]) -> bool:
        failed = run.failed
        # Line numbers, timings and addresses change between repeats of one failure.
        note_id = _hash(run.job, re.sub(r"\b\d\w*", "", f"failed {found.findings}") if failed else "")
        rows = self._store.run(
            "SELECT at, calls, since, fixed_by, summary, origins FROM notes WHERE project = ? AND id = ?",
            *(root, note_id),
        )
        last, calls, since, fixed_by, summary, old_origins = rows[0] if rows else (run.at, "", run.at, None, None, "")
        if run.id in calls or run.at < last:
            return False
        command = cleaned(run.command, root)
        shown = shorten(commands.essence(command), COMMAND_CHARS)
        row = {
            "project": root,
            "at": run.at,
            "id": note_id,
            "session": run.session,
            "job": run.job,
            "calls": " ".join([*calls.split(), run.id][-CALLS_KEPT:]),
            "since": since if fixed_by is None else run.at,
            "failed": failed,
            "command": shown,
            "extract": found.text,
            "summary": summary if failed else None,
            "origins": "\n".join(sorted(origins.union(old_origins.splitlines() if summary else ()))),
            "clues": clues_of(found.findings) if failed or found.shows_failure else "",
            "output_chars": len(run.output),
        }
        self._store.run(f"REPLACE INTO notes ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", *row.values())
        self._store.run(
            "DELETE FROM notes WHERE rowid IN "
            "(SELECT rowid FROM notes WHERE project = ? ORDER BY at DESC LIMIT -1 OFFSET ?)",
            *(root, MAX_NOTES),
        )
        if run.is_live and not rows and len(output) >= LONG_CHARS and load_settings().compression != "local":
            text = summaries.excerpt(shown, found.text, output)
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
        summary = shorten(reply, EXTRACT_CHARS) or None
        self._store.run("UPDATE notes SET summary = ? WHERE project = ? AND id = ?", summary, root, note_id)

    def _load_index(self, root: Path) -> ClueIndex:
        return ClueIndex(
            self._store.run("SELECT id, clues FROM notes WHERE project = ? ORDER BY fixed_by IS NULL, at DESC", root)
        )

    def _notes(self, root: Path, clause: str, *values: str) -> list[Note]:
        rows = self._store.run(f"SELECT {COLUMNS} FROM notes WHERE project = ? {clause}", root, *values)
        return [Note(*row) for row in rows]


def _hash(*parts: str) -> str:
    return hashlib.blake2b("\0".join(parts).encode(errors="replace"), digest_size=6).hexdigest()
