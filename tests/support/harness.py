"""Indexing and routing without the daemon around them, for tests that need many cases."""

from ctxroute.agents.claude.hooks import place_of
from ctxroute.repo.project import marked_root
from ctxrouted.dispatch import Dispatcher
from ctxrouted.engine.project import Project
from support.talk import Talk, in_process


class Harness:
    def __init__(self, sandbox, engine):
        self.sandbox = sandbox
        self.engine = engine
        self.dispatcher = Dispatcher(engine)

    def project(self, root):
        return Project(self.engine, root, place_of(root, self.sandbox.env))

    def index(self, root):
        index = self.project(root).load()
        self.engine.models.wait()
        assert index.wait_until_complete(60)
        return index

    def loaded(self, root):
        self.index(root)
        return self.project(root)

    def route(self, root, prompt):
        return self.loaded(root).trial(prompt)

    def talk(self, root, patient=True, parts=False, **common):
        """A new conversation. If `patient`, the index is complete before each of its events."""
        send = in_process(self.dispatcher, self.sandbox.env, parts)

        def when_indexed(payload):
            for index, _ in self.engine.loaded():
                assert index.wait_until_complete(60)
            return send(payload)

        if marked_root(root):
            self.index(root)
        return Talk(self.sandbox, root, when_indexed if patient else send, parts, **common)

    def context(self, root, prompt):
        return self.route(root, prompt).packed.text

    def ranked(self, root, prompt):
        return [ranked.file.path for ranked in self.route(root, prompt).ranking.files]
