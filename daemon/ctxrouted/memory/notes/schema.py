"""The notes' part of the store's first version."""

NOTES = """
    CREATE TABLE notes (
        project TEXT, at REAL, id TEXT, session TEXT,
        job TEXT,  -- a hash of the conversation and the command, by which a pass finds the failures that it ends
        calls TEXT,  -- hashes of the latest tool calls that are counted here
        since REAL,  -- when this result was first seen; `at` is when it last was
        failed INTEGER, command TEXT, extract TEXT,
        summary TEXT,  -- a model's, if any
        fixed_by TEXT,  -- the files edited before the command passed, a line each; NULL until it does
        paths TEXT,  -- all that may be a path, a line each, for the deny rules
        clues TEXT, output_chars INTEGER,
        PRIMARY KEY (project, id)
    );
    CREATE INDEX notes_by_job ON notes (project, job)
"""
