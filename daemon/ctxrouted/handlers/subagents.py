"""Routing a subagent's task to it. The event that starts one does not say which task it was given."""

from ctxroute.agents.claude.transcript import call_behind
from ctxroute.agents.events import SubagentStarted, ToolCall
from ctxroute.text.query import parse_query
from ctxrouted.engine.context import EventContext


def on_start(scene: EventContext, event: SubagentStarted) -> str:
    """With several tasks of its type under way, a subagent waits for its first tool call rather than get another's."""
    tasks = [call for call in scene.session.delegated.values() if call.agent_type == event.agent_type]
    if len(tasks) == 1 and not scene.session.unbriefed:
        return _brief(scene, tasks[0])
    if tasks:
        scene.session.unbriefed.add(event.agent)
    return ""


def brief_late(scene: EventContext) -> str:
    event, session = scene.event, scene.session
    if event.agent not in session.unbriefed or not event.transcript:
        return ""
    session.unbriefed.remove(event.agent)
    task = session.delegated.get(call_behind(event.transcript, event.agent))
    return _brief(scene, task) if task else ""


def _brief(scene: EventContext, task: ToolCall) -> str:
    del scene.session.delegated[task.id]
    return scene.route(parse_query(task.text)).packed.text
