"""Where Codex CLI keeps its hooks, and which of them we use."""

import os
from pathlib import Path

from ctxroute.install.hooks import HookedEvent

TITLE = "Codex CLI"
ADVICE = "Codex runs no hook until you have trusted it: do that with /hooks in Codex."
EVENTS = (
    HookedEvent("SessionStart", "^compact$"),
    HookedEvent("UserPromptSubmit"),
    HookedEvent("PreToolUse", "^Bash$"),
)


def user_settings() -> Path:
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex", "hooks.json").absolute()
