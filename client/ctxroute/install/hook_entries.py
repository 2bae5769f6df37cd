"""Our entries in the `hooks` object of an agent's settings: event -> groups -> handlers."""

from collections.abc import Iterable
from typing import Any

from ctxroute.install.hooks import EVENTS, HookedEvent, hook_command, is_live, is_ours
from ctxroute.install.settings_file import AgentSettings, ShapeError

Group = dict[str, Any]
Handler = dict[str, Any]


def with_ours(settings: AgentSettings, events: Iterable[HookedEvent] | None = None, agent: str = "") -> AgentSettings:
    """By default, Claude Code's hooks."""
    prefix = f"export CTXROUTE_AGENT={agent}; " if agent else ""
    wanted: dict[str, list[Group]] = {}
    for event in events or EVENTS:
        wanted.setdefault(event.name, []).append(_group(event, prefix))
    return _with_exactly(settings, wanted)


def without_ours(settings: AgentSettings) -> AgentSettings:
    return _with_exactly(settings, {})


def has_ours(settings: AgentSettings) -> bool:
    """Whether each of Claude Code's events has a hook of ours whose installation still exists."""
    hooks = _hooks(settings)
    return all(
        any(is_live(handler["command"]) for group in _ours(hooks.get(event.name)) for handler in group["hooks"])
        for event in EVENTS
    )


def _group(event: HookedEvent, prefix: str) -> Group:
    commands = [prefix + hook_command(label) for label in event.labels()]
    handlers = [{"type": "command", "command": command, "timeout": event.timeout} for command in commands]
    return {"matcher": event.matcher, "hooks": handlers} if event.matcher else {"hooks": handlers}


def _with_exactly(settings: AgentSettings, wanted: dict[str, list[Group]]) -> AgentSettings:
    old = _hooks(settings)
    new = dict(old)
    for name in {**old, **wanted}:
        if name in wanted:
            _check_groups(name, old.get(name, []))
        if _ours(old.get(name)) != wanted.get(name, []):
            new[name] = _foreign(old.get(name, [])) + wanted.get(name, [])
            if not new[name]:
                del new[name]
    if new == old:
        return settings
    return {**settings, "hooks": new} if new else {key: value for key, value in settings.items() if key != "hooks"}


def _hooks(settings: AgentSettings) -> dict[str, Any]:
    hooks = settings.get("hooks", {})
    if not isinstance(hooks, dict):
        raise ShapeError(("hooks",), "an object")
    return hooks


def _check_groups(event: str, groups: object) -> None:
    if not isinstance(groups, list):
        raise ShapeError(("hooks", event), "a list")
    for index, group in enumerate(groups):
        if not (isinstance(group, dict) and isinstance(group.get("hooks"), list)):
            raise ShapeError(("hooks", event, index), 'an object with a "hooks" list')


def _ours(groups: object) -> list[Group]:
    """The groups that hold handlers of ours, less any other handlers."""
    if not isinstance(groups, list):
        return []
    return [{**group, "hooks": handlers} for group in groups if (handlers := _our_handlers(group))]


def _foreign(groups: list[Group]) -> list[Group]:
    kept = []
    for group in groups:
        if not (ours := _our_handlers(group)):
            kept.append(group)
        elif others := [handler for handler in group["hooks"] if handler not in ours]:
            kept.append({**group, "hooks": others})
    return kept


def _our_handlers(group: object) -> list[Handler]:
    match group:
        case {"hooks": list(handlers)}:
            return [item for item in handlers if isinstance(item, dict) and is_ours(str(item.get("command")))]
    return []
