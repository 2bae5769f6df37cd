"""Whether ctxroute helps: from the journal, and from replaying a repository's history."""
