"""What the daemon does about each event of a conversation."""

from ctxroute import switches
from ctxroute.agents.events import Event, PromptSubmitted, Reply
from ctxrouted.projects import Projects
from ctxrouted.routing import route

MAX_REMEMBERED_NOTICES = 1000


class Responder:
    def __init__(self, projects: Projects) -> None:
        self._projects = projects
        self._told: set[tuple[str, str]] = set()

    def respond(self, event: Event) -> Reply:
        root = event.place.root()
        if root is None or switches.why_off(root):
            return Reply()
        index = self._projects.open(root)
        if not isinstance(event, PromptSubmitted):
            return Reply()
        routed = route(index, event.prompt, event.place)
        return Reply(routed.packed.text, self._once(event.session, routed.problems))

    def _once(self, session: str, problems: tuple[str, ...]) -> str:
        if len(self._told) > MAX_REMEMBERED_NOTICES:
            self._told.clear()
        new = [problem for problem in problems if (session, problem) not in self._told]
        self._told.update((session, problem) for problem in new)
        return "\n".join(f"ctxroute: {problem}" for problem in new)
