"""The guard on lists of commands. They are only ever strings: none is run. In the lists, ⏎ is a line end."""

from pathlib import Path

import pytest

from ctxroute.agents.events import Action, ToolCall
from ctxroute.guard import judge
from support.workplace import make_workplace

LISTS = Path(__file__).with_name("commands")


@pytest.mark.parametrize("name", sorted(path.stem for path in LISTS.glob("*.txt")))
def test_dangerous_commands_are_stopped_and_ordinary_ones_pass(sandbox, name):
    if name.startswith("workplace"):
        root = make_workplace(sandbox)
    else:
        root = sandbox.write(sandbox.repository({"a.py": "1"}), {"a.py": "2", "new.py": "3"})
    commands = (LISTS / f"{name}.txt").read_text().replace("⏎", "\r").removesuffix("\n").split("\n")
    dangerous = "dangerous" in name
    calls = [ToolCall("1", "Bash", Action.SHELL, text=command.replace("\r", "\n")) for command in commands]
    wrong = [call.text for call in calls if bool(judge(call, root, root)) != dangerous]
    print(f"{name}: {len(wrong)} wrong of {len(calls)}", *wrong, sep="\n")
    assert len(set(commands)) >= (50 if dangerous else 140)
    assert len(wrong) / len(calls) < (0.05 if dangerous else 0.01)
