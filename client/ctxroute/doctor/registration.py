"""What Claude Code's settings say about our hooks."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ctxroute.agents.claude.settings import (
    config_folder,
    local_settings,
    managed_settings,
    shared_settings,
    user_settings,
)
from ctxroute.agents.fields import field, items, text
from ctxroute.doctor.finding import Finding
from ctxroute.errors import CtxrouteError
from ctxroute.install import settings_file
from ctxroute.install.hooks import EVENTS, hook_command, is_live, is_ours, label_of, without_label
from ctxroute.install.settings_file import AgentSettings

# The host ignores a whole file over one value of the wrong type.
_TYPES = {"hooks": dict, "statusLine": dict, "permissions": dict, "env": dict, "disableAllHooks": bool}


@dataclass(frozen=True)
class Layer:
    path: Path
    settings: AgentSettings
    problem: str = ""

    @property
    def is_users(self) -> bool:
        return self.path == user_settings()

    def commands(self, event: str | None = None) -> set[str]:
        """Our hook commands, for one event or for any."""
        names = [event] if event else [each.name for each in EVENTS]
        groups = [group for name in names for group in items(self.settings, "hooks", name)]
        return set(filter(is_ours, (text(handler, "command") for group in groups for handler in items(group, "hooks"))))

    def labels(self, event: str) -> set[str]:
        """The labels of our hooks for one event."""
        return set(map(label_of, self.commands(event)))


def read_layers(root: Path | None) -> list[Layer]:
    """From the weakest to the strongest."""
    project = [shared_settings(root), local_settings(root)] if root else []
    return [_read(path) for path in (user_settings(), *project, *map(Path, reversed(managed_settings())))]


def plugin_launcher(layers: list[Layer]) -> Path | None:
    """The launcher of our plugin, if that is installed and enabled."""
    installed = _read(config_folder() / "plugins/installed_plugins.json").settings.get("plugins")
    for name in installed if isinstance(installed, dict) else ():
        if name.startswith("ctxroute@") and _in_force(layers, "enabledPlugins", name):
            for entry in items(installed, name):
                return Path(text(entry, "installPath"), "hooks/run")
    return None


def check_registration(layers: list[Layer], has_plugin: bool) -> Iterator[Finding]:
    for layer in layers:
        if layer.problem:
            yield Finding("settings", "fail", layer.problem, "Correct the file; Claude Code ignores it as it is.")
    managed = [layer for layer in layers if str(layer.path) in managed_settings()]
    for key in ("disableAllHooks", "allowManagedHooksOnly"):
        if path := _in_force(layers if key == "disableAllHooks" else managed, key):
            yield Finding(key, "fail", f"{path} keeps the hooks from running", f"Remove {key} from that file.")
    holders = [layer for layer in layers if layer.commands()]
    yield from map(_check_hooks, holders)
    if has_plugin:
        yield Finding("plugin", "ok", "enabled, and leaves the hooks to `init`" if holders else "enabled")
    elif not holders:
        yield Finding("hooks", "fail", "in neither your settings nor this project's", "Run `ctxroute init`.")
    yield from _check_doubles(holders)


def check_parts(layer: Layer) -> Finding | None:
    """What is wrong with the number of our hooks for each event that has any, if anything is."""
    differing = [event for event in EVENTS if layer.labels(event.name) not in (set(), set(event.labels()))]
    if not differing:
        return None
    names = ", ".join(event.name for event in differing)
    if all(layer.labels(event.name) == {""} for event in differing):
        detail = f"{layer.path} has the hooks of an earlier version, which carry less code"
        return Finding("hooks", "warn", detail, _reinstall(layer))
    return Finding("hooks", "fail", f"{layer.path} has the wrong number of hooks for {names}", _reinstall(layer))


def _reinstall(layer: Layer) -> str:
    return "Run `ctxroute init`." if layer.is_users else "Run `ctxroute init --project`."


def _check_hooks(layer: Layer) -> Finding:
    fix = _reinstall(layer)
    if missing := [event.name for event in EVENTS if not layer.commands(event.name)]:
        return Finding("hooks", "fail", f"{layer.path} lacks {', '.join(missing)}", fix)
    if not all(map(is_live, layer.commands())):
        return Finding("hooks", "fail", f"{layer.path} names an installation that is gone", fix)
    if finding := check_parts(layer):
        return finding
    if set(map(without_label, layer.commands())) != {hook_command()}:
        return Finding("hooks", "warn", f"{layer.path} runs another installation or version", fix)
    return Finding("hooks", "ok", str(layer.path))


def _check_doubles(holders: list[Layer]) -> Iterator[Finding]:
    if any(_is_answered_twice(event.name, holders) for event in EVENTS):
        places = " and ".join(str(layer.path) for layer in holders)
        fix = "Run `ctxroute uninstall --project`, then `ctxroute init`."
        yield Finding("duplicates", "fail", f"different hooks in {places} each send the same code", fix)
    elif holders:
        yield Finding("duplicates", "ok", "none")


def _is_answered_twice(event: str, holders: list[Layer]) -> bool:
    """Whether two different commands fetch the same part. The host runs identical commands once."""
    commands = {command for layer in holders for command in layer.commands(event) if is_live(command)}
    numbers = {label_of(command).partition("/")[0] or "1" for command in commands}
    return len(numbers) < len(commands)


def _in_force(layers: list[Layer], *keys: str) -> Path | None:
    """The file that switches this on, unless a stronger one switches it off."""
    for layer in reversed(layers):
        if (value := field(layer.settings, *keys)) is not None:
            return layer.path if value is True else None
    return None


def _read(path: Path) -> Layer:
    try:
        settings = settings_file.read(path)
    except CtxrouteError as error:
        return Layer(path, {}, str(error).partition(". The file was left")[0])
    for key, kind in _TYPES.items():
        with contextlib.suppress(KeyError):
            if not isinstance(settings[key], kind):
                return Layer(path, settings, f"{path}: {key} has a value of the wrong type")
    return Layer(path, settings)
