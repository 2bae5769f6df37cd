"""The simple commands in a shell script, each with the folder that it runs in."""

import os
import shlex
from dataclasses import dataclass
from functools import cache

import tree_sitter
import tree_sitter_bash

MAX_SCRIPT_CHARS = 100_000


@dataclass(frozen=True)
class Command:
    words: tuple[str, ...]  # without their quotes
    cwd: str

    @property
    def program(self) -> str:
        return self.words[0].rpartition("/")[2]


def commands_in(script: str, cwd: str) -> list[Command]:
    if len(script) > MAX_SCRIPT_CHARS:
        return []
    commands, pending = [], [tree_sitter.Parser(_bash()).parse(script.encode(errors="replace")).root_node]
    while pending:
        node = pending.pop()
        pending += reversed(node.named_children)
        if node.type == "command" and (name := node.child_by_field_name("name")):
            words = tuple(map(_unquoted, [name, *node.children_by_field_name("argument")]))
            commands.append(Command(words, cwd))
            if words[0] == "cd" and len(words) == 2 and "\0" not in words[1]:
                cwd = os.path.normpath(os.path.join(cwd, os.path.expanduser(words[1])))
    return commands


@cache
def _bash() -> tree_sitter.Language:
    return tree_sitter.Language(tree_sitter_bash.language())


def _unquoted(node: tree_sitter.Node) -> str:
    text = (node.text or b"").decode(errors="replace")
    try:
        return " ".join(shlex.split(text)) if any(mark in text for mark in "\"'\\") else text
    except ValueError:
        return text
