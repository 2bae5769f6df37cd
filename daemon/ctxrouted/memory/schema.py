"""The store's tables. A released script never changes: add another, which migrates what users have.

Every table has a `project` and an `at` (seconds since 1970), by which rows are forgotten and pruned.
"""

from ctxrouted.memory.notes.schema import NOTES

MIGRATIONS = (
    f"""
    CREATE TABLE projects (project TEXT PRIMARY KEY, at REAL);

    -- One prompt and the work that followed it. The prompt's text is not kept.
    CREATE TABLE turns (project TEXT, at REAL, id TEXT, session TEXT, PRIMARY KEY (project, id));

    -- Each time an agent read, edited, searched or was told of a file.
    CREATE TABLE touches (
        project TEXT, at REAL, session TEXT, agent TEXT, turn TEXT, path TEXT, kind TEXT, first INTEGER, last INTEGER
    );
    CREATE INDEX touches_by_project ON touches (project, at);
    CREATE INDEX touches_by_session ON touches (session, agent);

    -- Hashes of the lines that are in an agent's context window.
    CREATE TABLE seen (project TEXT, at REAL, session TEXT, agent TEXT, turn TEXT, path TEXT, hashes BLOB);
    CREATE INDEX seen_by_session ON seen (session, agent);

    CREATE TABLE topics (
        project TEXT, at REAL, id TEXT, words TEXT, files TEXT, confidence REAL, PRIMARY KEY (project, id)
    );

    -- What a remembered file last held, to know it again under another name.
    CREATE TABLE files (project TEXT, at REAL, path TEXT, content BLOB, outline INTEGER, PRIMARY KEY (project, path));

    -- What a conversation was asked for and has left to do, and the resume prompt that waits for the next.
    CREATE TABLE threads (project TEXT, at REAL, session TEXT, thread TEXT, PRIMARY KEY (project, session));
    CREATE TABLE handoffs (project TEXT PRIMARY KEY, at REAL, session TEXT, process TEXT, note TEXT, text TEXT);

    -- Each routed prompt, and the tool calls that it took. `searches` counts those before the first edit.
    CREATE TABLE journal (
        project TEXT, at REAL, session TEXT, turn TEXT, prompt TEXT, text TEXT, tokens INTEGER, milliseconds REAL,
        needs_code REAL, files TEXT
    );
    CREATE TABLE efforts (
        project TEXT, at REAL, session TEXT, turn TEXT, held_out INTEGER, calls INTEGER, searches INTEGER,
        edited INTEGER, context INTEGER, PRIMARY KEY (session, turn)
    );

    -- What each plugin said or did.
    CREATE TABLE plugin_events (project TEXT, at REAL, plugin TEXT, kind TEXT, message TEXT);

    {NOTES}
    """,
    """
    -- What a project is known by beside its path: its folder's identity, and two of its commits.
    ALTER TABLE projects ADD COLUMN folder TEXT;
    ALTER TABLE projects ADD COLUMN commits TEXT NOT NULL DEFAULT '';
    -- The paths that a text came from, a line each, where the text itself does not name them.
    ALTER TABLE journal ADD COLUMN origins TEXT NOT NULL DEFAULT '';
    ALTER TABLE handoffs ADD COLUMN origins TEXT NOT NULL DEFAULT '';
    ALTER TABLE notes RENAME COLUMN paths TO origins
    """,
)

TABLES = (
    "projects",
    "turns",
    "touches",
    "seen",
    "topics",
    "files",
    "threads",
    "journal",
    "efforts",
    "handoffs",
    "plugin_events",
    "notes",
)
