"""Where Gemini CLI keeps its hooks, and which of them we use."""

import os
from pathlib import Path

from ctxroute.agents.gemini import SHELL_TOOL
from ctxroute.install.hooks import HookedEvent

TITLE = "Gemini CLI"
ADVICE = "ctxroute does not read .geminiignore: list the same files in .ctxrouteignore."
# Gemini CLI counts timeouts in milliseconds.
EVENTS = (HookedEvent("BeforeAgent", timeout=5000), HookedEvent("BeforeTool", f"^{SHELL_TOOL}$", timeout=5000))


def user_settings() -> Path:
    return Path(os.environ.get("GEMINI_CLI_HOME") or Path.home(), ".gemini", "settings.json").absolute()
