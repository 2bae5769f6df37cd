"""Indexing and routing without the daemon around them, for tests that need many cases."""

from ctxroute.agents.claude.hooks import place_of
from ctxroute.repo.project import marked_root
from ctxroute.text.query import parse_query
from ctxrouted.dispatch import Dispatcher
from ctxrouted.engine.routing import Request, route
from support.talk import Talk, in_process


class Engine:
    def __init__(self, sandbox, projects):
        self.sandbox = sandbox
        self.projects = projects
        self.dispatcher = Dispatcher(projects)

    def index(self, root):
        index = self.projects.open(root)
        self.projects.models.wait()
        assert index.wait_until_complete(60)
        return index

    def route(self, root, prompt):
        return route(
            self.index(root),
            Request(parse_query(prompt), place_of(root, self.sandbox.env), self.projects.memory.of(root)),
        )

    def talk(self, root, **common):
        """A new conversation. The index is complete before each of its events."""
        send = in_process(self.dispatcher, self.sandbox.env)

        def when_indexed(payload):
            for index, _ in self.projects.loaded():
                assert index.wait_until_complete(60)
            return send(payload)

        if marked_root(root):
            self.index(root)
        return Talk(self.sandbox, root, when_indexed, **common)

    def context(self, root, prompt):
        return self.route(root, prompt).packed.text

    def ranked(self, root, prompt):
        return [ranked.file.path for ranked in self.route(root, prompt).ranking.files]
