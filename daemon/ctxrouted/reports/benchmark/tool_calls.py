"""Steps as the tool calls that Claude Code would report, filled in from the checkout."""

from dataclasses import dataclass
from typing import Any

from ctxrouted.reports.benchmark.stage import Stage
from ctxrouted.reports.benchmark.turns import Step


@dataclass(frozen=True)
class Call:
    tool: str
    input: dict[str, Any]
    response: dict[str, Any]  # as a hook gets it after this one call
    output: str  # as the model gets it, and a hook after the batch


def call_for(step: Step, stage: Stage) -> Call:
    """Return the call for a search, a read or an edit. An edit changes nothing."""
    if step.do == "search":
        return _search(step, stage)
    if step.do == "read":
        return _read(step, stage)
    given = {"file_path": str(stage.root / step.path), "old_string": "", "new_string": ""}
    return Call("Edit", given, {}, "The file has been updated.")


def _search(step: Step, stage: Stage) -> Call:
    rows = []
    for path, numbers in step.found.items():
        lines = stage.lines(path) if numbers else []
        hits = [f"{path}:{number}:{lines[number - 1]}" for number in numbers if 0 < number <= len(lines)]
        rows += hits or [path]
    output = "\n".join(rows)
    return Call("Glob" if step.glob else "Grep", {"pattern": step.pattern}, {"content": output}, output)


def _read(step: Step, stage: Stage) -> Call:
    lines = stage.lines(step.path)
    first, last = step.lines or (1, len(lines))
    shown = lines[max(first - 1, 0) : last]
    file = {"content": "\n".join(shown), "startLine": first, "numLines": len(shown), "totalLines": len(lines)}
    output = "\n".join(f"{number}\t{line}" for number, line in enumerate(shown, first))
    return Call("Read", {"file_path": str(stage.root / step.path)}, {"file": file}, output)
