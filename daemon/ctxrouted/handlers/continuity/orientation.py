"""What a conversation is told as it starts, and after compaction."""

from ctxroute.privacy.brief import brief
from ctxroute.privacy.specs import visible_specs
from ctxroute.repo.specs import Spec
from ctxroute.text.terms import split_identifier
from ctxroute.text.wrapper import printable, within, wrap
from ctxrouted.engine.context import EventContext
from ctxrouted.engine.project import Project
from ctxrouted.handlers.continuity.git_state import git_state
from ctxrouted.memory.task_state import TaskState

MAX_CHARS = 599
MAX_SPECS = 3
MAX_TASKS = 8


def orientation(project: Project) -> str:
    """The unfinished specs and the uncommitted work, in a few lines."""
    specs = visible_specs(project.visibility)[:MAX_SPECS]
    state = git_state(project.visibility, project.uncommitted(), if_unfinished=True)
    for task_chars, paths in ((90, 6), (60, 4), (40, 2), (20, 1)):
        lines = [_with_next_task(spec, task_chars) for spec in specs] + ([state.describe(paths)] if state else [])
        if len(text := wrap(["\n".join(lines)] if lines else [])) <= MAX_CHARS:
            return text
    return within(text, MAX_CHARS)


def spec_in_work(context: EventContext, task: TaskState) -> Spec | None:
    """The spec whose files were touched last, or else that a prompt names."""
    specs = visible_specs(context.project.visibility)
    asked = _words(" ".join([task.goal, *task.later]))
    with context.project.memory.lock:
        paths = [touch.path for touch in reversed(context.conversation.touches)]
    touched = (spec for path in paths for spec in specs if path.startswith(f"{spec.path}/"))
    named = (spec for spec in specs if _words(spec.slug) in asked)
    return next(touched, None) or next(named, None)


def with_open_tasks(spec: Spec) -> str:
    more = [f"- and {len(spec.open_tasks) - MAX_TASKS} more"] if len(spec.open_tasks) > MAX_TASKS else []
    tasks = [f"- {brief(task, 120)}" for task in spec.open_tasks[:MAX_TASKS]]
    return "\n".join([_heading(spec) + (", open tasks:" if tasks else ""), *tasks, *more])


def _words(text: str) -> str:
    """So that `001-user-export` is found in "the user export"."""
    return f" {' '.join(word for word in split_identifier(text) if not word.isdigit()) or text} "


def _with_next_task(spec: Spec, chars: int) -> str:
    return _heading(spec) + (f", next: {brief(spec.open_tasks[0], chars)}" if spec.open_tasks else "")


def _heading(spec: Spec) -> str:
    return f"Spec {printable(spec.path)} ({', '.join(filter(None, [spec.phase, brief(spec.status, 24)]))})"
