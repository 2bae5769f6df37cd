"""Claude Code's tool calls and their results, which have the same shape in hooks and in transcripts."""

from dataclasses import replace
from pathlib import Path

from ctxroute.agents.events import Action, Todo, ToolCall, ToolResult
from ctxroute.agents.fields import field, items, number, text

ACTIONS = {
    "Read": Action.READ,
    "Edit": Action.EDIT,
    "MultiEdit": Action.EDIT,
    "NotebookEdit": Action.EDIT,
    "Write": Action.WRITE,
    "Grep": Action.SEARCH,
    "Glob": Action.SEARCH,
    "Bash": Action.SHELL,
    "Monitor": Action.SHELL,
    "Agent": Action.DELEGATE,
    "Task": Action.DELEGATE,
    "TodoWrite": Action.PLAN,
    "TaskCreate": Action.PLAN,
    "TaskUpdate": Action.PLAN,
    "ExitPlanMode": Action.PROPOSE,
    "AskUserQuestion": Action.ASK,
}
_FAILURES = ("<tool_use_error>", "Exit code ", "File does not exist", "PreToolUse:", "Error: ")


def parse_call(call_id: str, tool: str, given: object, cwd: Path) -> ToolCall:
    def first(*keys: str) -> str:
        return next((found for key in keys if (found := text(given, key))), "")

    path = first("file_path", "notebook_path", "path")
    return ToolCall(
        call_id,
        tool,
        ACTIONS.get(tool, Action.OTHER),
        cwd / path if path and "\0" not in path else None,
        first("command", "new_string", "content", "pattern", "prompt", "plan"),
        first("old_string"),
        first("subagent_type") or "general-purpose",
        tuple(map(_todo, items(given, "todos") or [given])) if ACTIONS.get(tool) == Action.PLAN else (),
        tool == "TodoWrite",
    )


def as_accepted(call: ToolCall, response: object) -> ToolCall:
    """The call, with the plan that was accepted if it proposed one. By then its input may no longer hold the plan."""
    if call.action != Action.PROPOSE:
        return call
    return replace(call, text=text(response, "plan") or call.text)


def _todo(given: object) -> Todo:
    return Todo(text(given, "taskId"), text(given, "content") or text(given, "subject"), text(given, "status"))


def parse_result(response: object) -> ToolResult:
    if isinstance(response, str | list):
        return ToolResult(_content_text(response))
    if start := number(response, "file", "startLine"):
        lines = ((start, start + max(number(response, "file", "numLines"), 1) - 1),)
        return ToolResult(text(response, "file", "content"), lines=lines)
    if patch := items(response, "structuredPatch"):
        before = field(response, "originalFile")
        return ToolResult(lines=tuple(map(_changed_lines, patch)), before=before if isinstance(before, str) else None)
    if created := text(response, "task", "id"):
        return ToolResult(created=created)
    names = [name for name in items(response, "filenames") if isinstance(name, str)]
    return ToolResult(
        "\n".join(filter(None, [*(text(response, key) for key in ("stdout", "stderr", "content")), *names]))
    )


def parse_batched(entry: object, cwd: Path) -> tuple[ToolCall, ToolResult]:
    """In a batch a result is only the text that the model gets, which shows a failure by how it begins."""
    call = parse_call(text(entry, "tool_use_id"), text(entry, "tool_name"), field(entry, "tool_input"), cwd)
    output = _content_text(field(entry, "tool_response"))
    return call, ToolResult(output, failed=output.startswith(_FAILURES))


def _content_text(content: object) -> str:
    """The text of a string, or of a list of content blocks. Images and the like have none."""
    texts = [text(block, "text") for block in items(content)]
    return text(content) or "\n".join(filter(None, texts))


def _changed_lines(hunk: object) -> tuple[int, int]:
    """The hunk's range in the new file, less the unchanged lines around it."""
    line, changed = number(hunk, "newStart") or 1, []
    for row in items(hunk, "lines"):
        mark = row[:1] if isinstance(row, str) else ""
        if mark in ("+", "-"):
            changed.append(line)
        line += mark in ("+", " ")
    return (changed[0], changed[-1]) if changed else (line, line)
