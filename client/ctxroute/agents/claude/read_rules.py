"""Reading the `Read` rules out of one of Claude Code's settings files, which may be broken or hostile."""

import json
import os
import re
import stat
from fnmatch import fnmatchcase
from typing import NamedTuple

# Settings files that have gathered permissions for years stay well below these.
MAX_BYTES = 1 << 20
MAX_RULE_CHARACTERS = 32_000

EVERYTHING = "//**"


class ReadRules(NamedTuple):
    """What stands between the brackets of each `Read(...)`, in order."""

    globs: tuple[str, ...] = ()
    problem: str = ""


def read_rules(path: str) -> ReadRules:
    try:
        text = read_regular_file(path)
    except (FileNotFoundError, NotADirectoryError):
        return ReadRules()
    except OSError as error:
        return _closed(path, f"cannot be read ({error.strerror})")
    if text is None:
        return ReadRules(problem=f"{path} is not a regular file, so it gives no deny rules")
    rules = _parse(path, text)
    if sum(map(len, rules.globs)) > MAX_RULE_CHARACTERS:
        return _closed(path, "has too many Read rules")
    return rules


def read_regular_file(path: str) -> str | None:
    """None for a FIFO or a device, which could block or never end."""
    if not stat.S_ISREG(os.stat(path).st_mode):
        return None
    with open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)) as file:
        data = file.read(MAX_BYTES + 1) or b""
    if len(data) > MAX_BYTES:
        raise OSError(0, "larger than 1 MiB")
    return data.decode("utf-8-sig", "replace")


def _parse(path: str, text: str) -> ReadRules:
    try:
        entries = json.loads(text.strip() or "{}").get("permissions", {}).get("deny", [])
    except json.JSONDecodeError as error:
        return _salvage(path, text, f"is not valid JSON (line {error.lineno})")
    except (AttributeError, RecursionError, ValueError):
        entries = None
    if not isinstance(entries, list) or not all(isinstance(entry, str) for entry in entries):
        return _salvage(path, text, "does not give permissions.deny as a list of strings")
    return ReadRules(tuple(glob for entry in entries if (glob := _glob(entry))))


def _glob(entry: str) -> str | None:
    tool, _, rest = entry.strip().partition("(")
    if tool.strip() != "Read" and not ("*" in tool and len(tool) < 16 and fnmatchcase("Read", tool)):
        return None
    return rest.removesuffix(")").strip() or EVERYTHING


def _salvage(path: str, text: str, fault: str) -> ReadRules:
    # Brackets cannot be trusted in a broken file, so the list runs on to the next list of permissions.
    denied = "\n".join(re.findall(r"""\bdeny\b(.*?)(?=["'](?:allow|ask)["']\s*:|\Z)""", text, re.DOTALL))
    entries = re.findall(r'"(Read\((?:[^"\\\n]|\\.){0,4096}+)"', denied[: MAX_RULE_CHARACTERS * 4])
    if "\0" in text or len(entries) < len(re.findall(r"\bRead\b", denied)):
        return _closed(path, fault)
    try:
        globs = [_glob(json.loads(f'"{entry}"')) for entry in entries]
    except ValueError:
        return _closed(path, fault)
    kept = tuple(glob for glob in globs if glob and not glob.startswith("!"))
    return ReadRules(kept, f"{path} {fault}; the {len(kept)} Read deny rules found in it still apply")


def _closed(path: str, fault: str) -> ReadRules:
    return ReadRules((EVERYTHING,), f"{path} {fault}; no file is sent until that is put right")
