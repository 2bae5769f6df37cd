"""Conversations that work in projects whose files and branches keep changing."""

import itertools
import json
import random
import re
import subprocess
import threading
from collections import Counter
from pathlib import Path

from ctxroute import transport
from timing.user import payload

FILES = 40
WORDS = "parse render fetch merge encode flush retry split order cache token stream header queue index".split()

_LINE = re.compile(r"^(\S+\.py)[: ]|^(\d+)\t(.*)", re.MULTILINE)


class Project:
    """Every line says which project it is from, and which version of its file."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.lock = threading.Lock()  # held while files change, and from a prompt until its reply is checked
        self._versions = itertools.count()
        root.mkdir()
        self._git("init", "-qb", "main")
        for branch in ("main", "other"):
            for number in range(FILES):
                self._write(f"part{number % 4}/module{number}.py", random.Random(number))
            self._git("checkout", "-qB", branch)
            self._git("add", "-A")
            self._git("commit", "-qm", "Write the modules")

    def change(self, chance: random.Random) -> None:
        with self.lock:
            path, draw = f"part{chance.randrange(5)}/module{chance.randrange(FILES)}.py", chance.random()
            if draw < 0.05:
                self._git("checkout", "-qf", chance.choice(["main", "other"]))
            elif draw < 0.2:
                (self.root / path).unlink(missing_ok=True)
            else:
                self._write(path, chance)

    def check(self, context: str) -> None:
        path = ""
        for header, number, text in _LINE.findall(context):
            path = header or path
            assert header or (self.root / path).read_text().split("\n")[int(number) - 1] == text, (
                f"stale: {path}:{number}"
            )

    def _write(self, path: str, chance: random.Random) -> None:
        mark = f"# {self.root.name} {next(self._versions)}"
        names = ("_".join(chance.sample(WORDS, 2)) for _ in range(chance.randint(3, 9)))
        (self.root / path).parent.mkdir(exist_ok=True)
        (self.root / path).write_text(
            "".join(f"def {name}(x):  {mark}\n    return {chance.choice(WORDS)}(x)  {mark}\n\n" for name in names)
        )

    def _git(self, *arguments: str) -> None:
        subprocess.run(
            ["git", "-c", "user.name=soak", "-c", "user.email=soak@example.invalid", *arguments],
            cwd=self.root,
            check=True,
        )


def converse(
    project: Project, name: str, events: int, length: int, stop: threading.Event | None = None
) -> Counter[str]:
    """Send this many events, and count the outcomes. A new conversation begins after each `length` of them."""
    chance, outcomes = random.Random(name), Counter[str]()
    for number in range(events):
        if stop and stop.is_set():
            break
        if chance.random() < 0.03:
            project.change(chance)
        event, fields = _event(project, chance)
        body = payload(project.root, event, f"{name}-{number // length}", tool_use_id=f"{name}-{number}", **fields)
        with project.lock if event in ("UserPromptSubmit", "SessionStart") else threading.Lock():
            try:
                status, reply = transport.exchange("POST", "/hooks/claude", body, 5)
            except OSError:
                outcomes["no answer"] += 1
                continue
            outcomes[f"status {status}"] += 1
            context = (
                json.loads(reply).get("hookSpecificOutput", {}).get("additionalContext", "")
                if status == 200 and reply
                else ""
            )
            if context and event in ("UserPromptSubmit", "SessionStart"):
                project.check(context)
                outcomes["replies checked against the disk"] += 1
    return outcomes


def _event(project: Project, chance: random.Random) -> tuple[str, dict]:
    file = {"file_path": str(project.root / f"part{chance.randrange(4)}/module{chance.randrange(FILES)}.py")}
    words, bash = (
        chance.sample(WORDS, 3),
        {"tool_name": "Bash", "tool_input": {"command": f"pytest -k {chance.choice(WORDS)}"}},
    )
    events = [
        (8, "UserPromptSubmit", {"prompt": "fix {}_{} in the {} code".format(*words)}),
        (0.3, "SessionStart", {"source": chance.choice(["startup", "compact"])}),
        (25, "PreToolUse", bash),
        (
            20,
            "PostToolUse",
            {
                "tool_name": "Read",
                "tool_input": file,
                "tool_response": {"file": {"content": "\n".join(words), "startLine": 1}},
            },
        ),
        (8, "PostToolUse", {"tool_name": "Edit", "tool_input": file}),
        (10, "PostToolUse", bash | {"tool_response": {"stdout": "ok"}}),
        (2, "PostToolUseFailure", bash | {"error": f"Exit code 1\nKeyError: {words[0]}"}),
        (20, "PostToolBatch", {"tool_calls": []}),
        (6, "Stop", {}),
    ]
    return chance.choices(events, [weight for weight, _, _ in events])[0][1:]
