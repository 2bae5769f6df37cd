"""Indexing and routing without the daemon around them, for tests that need many cases."""

from ctxroute.agents.claude import place_of
from ctxrouted.routing import route


class Engine:
    def __init__(self, sandbox, projects):
        self.sandbox = sandbox
        self.projects = projects

    def index(self, root):
        index = self.projects.open(root)
        self.projects.models.wait()
        assert index.wait_until_complete(60)
        return index

    def route(self, root, prompt):
        return route(self.index(root), prompt, place_of(root, self.sandbox.env))

    def context(self, root, prompt):
        return self.route(root, prompt).packed.text

    def ranked(self, root, prompt):
        return [ranked.file.path for ranked in self.route(root, prompt).ranking.files]
