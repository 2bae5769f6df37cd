"""Our part in the `statusLine` of Claude Code's settings, which holds one command: ours, or theirs behind ours."""

from ctxroute.agents.fields import text
from ctxroute.install.hooks import client_command
from ctxroute.install.settings_file import AgentSettings

# Both mark a command as ours, whichever version wrote it. Changing them would orphan earlier installs.
_SIGNATURE = "from ctxroute.statusline import main"
_THEIRS_FOLLOWS = "\n# Your own status line:\n"


def command_around(theirs: str) -> str:
    """Theirs stays as they wrote it, and runs in the host's own shell, so it needs nothing of this installation."""
    ours = client_command(_SIGNATURE)
    if not theirs:
        return ours
    # Ours is detached and holds none of the host's pipes, so neither the host nor a `wait` of theirs waits for it.
    return (
        "ctxroute_input=$(cat)\n"
        f'( printf %s "$ctxroute_input" | ( {ours} ) & ) >/dev/null 2>&1\n'
        f"exec <<CTXROUTE_INPUT\n$ctxroute_input\nCTXROUTE_INPUT{_THEIRS_FOLLOWS}{theirs}"
    )


def with_ours(settings: AgentSettings, *, may_add: bool = True) -> AgentSettings:
    """A status line of a kind that we do not know is left as it is."""
    bare = without_ours(settings)
    theirs = text(bare, "statusLine", "command")
    wraps = theirs and text(bare, "statusLine", "type") == "command"
    if wraps or (may_add and "statusLine" not in bare):
        return _with_command(settings, command_around(theirs))
    return bare


def without_ours(settings: AgentSettings) -> AgentSettings:
    if not has_ours(settings):
        return settings
    if theirs := text(settings, "statusLine", "command").partition(_THEIRS_FOLLOWS)[2]:
        return _with_command(settings, theirs)
    return {key: value for key, value in settings.items() if key != "statusLine"}


def has_ours(settings: AgentSettings) -> bool:
    return _SIGNATURE in text(settings, "statusLine", "command")


def _with_command(settings: AgentSettings, command: str) -> AgentSettings:
    return {**settings, "statusLine": {**settings.get("statusLine", {"type": "command"}), "command": command}}
