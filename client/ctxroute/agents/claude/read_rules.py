"""What one source of Claude Code's settings says about reading. The source may be broken or hostile."""

import json
import os
import re
import stat
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from ctxroute.agents.fields import field, items

# Settings files that have gathered permissions for years stay well below these.
MAX_BYTES = 1 << 20
MAX_RULE_CHARACTERS = 32_000
EVERYTHING = "//**"
_CONFINING = "blockReadsOutsideWorkingDirectories"
_STRING = r'"((?:[^"\\\n]|\\.){0,4096})"'


class ReadRules(NamedTuple):
    denied: tuple[str, ...] = ()  # what stands between the brackets of each `Read(...)`, in order
    asked: tuple[str, ...] = ()  # likewise, for the files that need the user's leave
    sandbox_denied: tuple[str, ...] = ()
    sandbox_allowed: tuple[str, ...] = ()
    is_confined: bool = False  # to the working folders
    added_folders: tuple[str, ...] = ()
    problem: str = ""


def read_rules(path: str) -> ReadRules:
    """The rules in a settings file."""
    try:
        text = _read_regular_file(path)
    except (FileNotFoundError, NotADirectoryError):
        return ReadRules()
    except OSError as error:
        return closed(path, f"cannot be read ({error.strerror})")
    if text is None:
        return ReadRules(problem=f"{path} is not a regular file, so it gives no deny rules")
    return parse_rules(path, text)


def parse_rules(source: str, text: str) -> ReadRules:
    """The rules in the JSON text. `source` names it in a problem."""
    rules = _parse(source, text)
    lists = (rules.denied, rules.asked, rules.sandbox_denied, rules.sandbox_allowed)
    if sum(len(entry) for entries in lists for entry in entries) > MAX_RULE_CHARACTERS:
        return closed(source, "has too many Read rules")
    return rules


def read_globs(entries: Iterable[str]) -> tuple[str, ...]:
    """The patterns of those permission rules that are about the Read tool."""
    globs = []
    for entry in entries:
        tool, _, rest = entry.strip().partition("(")
        if tool.strip() == "Read" or ("*" in tool and len(tool) < 16 and fnmatchcase("Read", tool)):
            globs.append(rest.removesuffix(")").strip() or EVERYTHING)
    return tuple(globs)


def _read_regular_file(path: str) -> str | None:
    """None for a FIFO or a device, which could block or never end."""
    if not stat.S_ISREG(os.stat(path).st_mode):
        return None
    with open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)) as file:
        data = file.read(MAX_BYTES + 1) or b""
    if len(data) > MAX_BYTES:
        raise OSError(0, "larger than 1 MiB")
    return data.decode("utf-8-sig", "replace")


def _parse(source: str, text: str) -> ReadRules:
    try:
        settings = json.loads(text.strip() or "{}")
        return ReadRules(
            read_globs(_strings(settings, "permissions", "deny")),
            read_globs(_strings(settings, "permissions", "ask")),
            _strings(settings, "sandbox", "filesystem", "denyRead"),
            _only_strings(items(settings, "sandbox", "filesystem", "allowRead")),
            field(settings, "permissions", _CONFINING) not in (None, False),
            _only_strings(items(settings, "permissions", "additionalDirectories")),
        )
    except json.JSONDecodeError as error:
        return _salvage(source, text, f"is not valid JSON (line {error.lineno})")
    except TypeError as error:
        return _salvage(source, text, f"does not give {error} as a list of strings")
    except (RecursionError, ValueError):
        return _salvage(source, text, "is not valid JSON")


def _strings(value: object, *keys: str) -> tuple[str, ...]:
    """The list at these keys, if there is one. Raises `TypeError`, naming the keys, for anything else."""
    for key in keys:
        if not isinstance(value, dict):
            raise TypeError(".".join(keys))
        if key not in value:
            return ()
        value = value[key]
    if not isinstance(value, list) or not all(isinstance(entry, str) for entry in value):
        raise TypeError(".".join(keys))
    return tuple(value)


def _only_strings(values: list[object]) -> tuple[str, ...]:
    return tuple(value for value in values if isinstance(value, str))


def _salvage(source: str, text: str, fault: str) -> ReadRules:
    """The rules that can still be made out in a broken file. Those that would lift a rule are dropped."""
    # Brackets cannot be trusted here, so a list runs on to the list of what is allowed.
    refused = "\n".join(re.findall(r"""\b(?:deny|ask)\b(.*?)(?=["']allow["']\s*:|\Z)""", text, re.DOTALL))
    entries = re.findall(f'(?="Read\\(){_STRING}', refused[: MAX_RULE_CHARACTERS * 4])
    sandboxed = "\n".join(re.findall(r"""\bdenyRead["']?\s*:(.*?)(?="\w+"\s*:|\Z)""", text, re.DOTALL))
    paths = re.findall(_STRING, sandboxed[: MAX_RULE_CHARACTERS * 4])
    is_unclear = len(entries) < len(re.findall(r"\bRead\b", refused)) or sandboxed.count('"') != 2 * len(paths)
    if "\0" in text or is_unclear or "'" in sandboxed:
        return closed(source, fault)
    try:
        globs = read_globs(json.loads(f'"{entry}"') for entry in entries)
        sandbox_denied = tuple(json.loads(f'"{path}"') for path in paths)
    except ValueError:
        return closed(source, fault)
    kept = tuple(glob for glob in globs if not glob.startswith("!"))
    return ReadRules(
        denied=kept,
        sandbox_denied=sandbox_denied,
        is_confined=bool(re.search(rf"{_CONFINING}\W+(?!false)\w", text)),
        problem=f"{source} {fault}; the {len(kept) + len(paths)} Read deny rules found in it still apply",
    )


def closed(source: str, fault: str) -> ReadRules:
    """Rules that deny everything, for a source whose own cannot be known."""
    return ReadRules((EVERYTHING,), problem=f"{source} {fault}; no file is sent until that is put right")
