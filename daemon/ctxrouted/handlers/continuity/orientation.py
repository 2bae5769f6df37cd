"""What a conversation is told as it starts, and after compaction."""

import os
from collections.abc import Callable

from ctxroute.errors import CtxrouteError
from ctxroute.privacy.brief import brief
from ctxroute.repo.listing import list_files
from ctxroute.repo.specs import Spec, find_specs
from ctxroute.text.terms import split_identifier
from ctxroute.text.wrapper import printable, within, wrap
from ctxrouted.engine.context import EventContext
from ctxrouted.handlers.continuity.git_state import git_state
from ctxrouted.memory.task_state import Thread

MAX_CHARS = 599
MAX_SPECS = 3
MAX_TASKS = 8
LISTING_SECONDS = 0.2


def orientation(scene: EventContext) -> str:
    index = scene.index
    changed = index.builder.snapshot.uncommitted if index.is_complete and not index.watcher.problem else None
    specs, state = (
        showable_specs(scene)[:MAX_SPECS],
        git_state(scene.root, scene.is_hidden, changed, if_unfinished=True),
    )
    for task_chars, paths in ((90, 6), (60, 4), (40, 2), (20, 1)):
        lines = [_with_next_task(spec, task_chars) for spec in specs] + ([state.describe(paths)] if state else [])
        if len(text := wrap(["\n".join(lines)] if lines else [])) <= MAX_CHARS:
            return text
    return within(text, MAX_CHARS)


def showable_specs(scene: EventContext) -> list[Spec]:
    """Less those that an ignore file or a deny rule keeps back."""
    specs = find_specs(scene.root)
    if not specs:
        return []
    is_listed = _listing(scene)

    def may_show(path: str) -> bool:
        is_denied = scene.denied.covers(os.path.relpath(scene.root / path, scene.root))
        return not is_denied and (os.path.isabs(path) or bool(is_listed(path)))

    return [spec for spec in specs if all(map(may_show, spec.files))]


def _listing(scene: EventContext) -> Callable[[str], object]:
    if snapshot := scene.index.current(0.02):
        return snapshot.file
    try:
        return set(list_files(scene.root, LISTING_SECONDS)).__contains__
    except (TimeoutError, CtxrouteError):
        return lambda _: False


def spec_in_work(scene: EventContext, thread: Thread) -> Spec | None:
    """The one whose files were touched last, or else that a prompt names."""
    specs, asked = showable_specs(scene), _words(" ".join([thread.goal, *thread.later]))
    with scene.memory.lock:
        paths = [touch.path for touch in reversed(scene.conversation.touches)]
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
