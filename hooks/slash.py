"""Answers the plugin's slash commands with what the program prints. No model and no shell sees their arguments."""

import json
import subprocess
import sys

PATIENCE_SECONDS = 25  # within the hook's own timeout


def answer(program: str, name: str, words: str, folder: str | None) -> str:
    match name, words:
        case "explain", "":
            return "Usage: /ctxroute:explain PROMPT"
        case "explain", _:
            return run([program, name, "-"], words, folder)
        case ("on" | "off", "--project") | ("on" | "off" | "status", ""):
            return run([program, name, *words.split()], "", folder)
    return "Usage: /ctxroute:status, /ctxroute:on [--project], /ctxroute:off [--project]"


def run(command: list[str], stdin: str, folder: str | None) -> str:
    try:
        done = subprocess.run(
            command, input=stdin, cwd=folder, capture_output=True, errors="replace", timeout=PATIENCE_SECONDS
        )
    except subprocess.TimeoutExpired:
        return "ctxroute is still busy, perhaps with indexing. /ctxroute:status shows how far it is."
    return (done.stdout + done.stderr).strip()


if __name__ == "__main__":
    event = json.loads(sys.stdin.buffer.read())
    name, words = event["command_name"].removeprefix("ctxroute:"), event.get("command_args", "").strip()
    print(json.dumps({"decision": "block", "reason": answer(sys.argv[1], name, words, event.get("cwd"))}))
