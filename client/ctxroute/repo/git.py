"""Running git in a repository that is not trusted."""

import os
import subprocess
from collections.abc import Collection
from pathlib import Path

from ctxroute import deadline

# A repository's own configuration could otherwise make a read-only command run a program or use the network.
_HARMLESS = ("-c", "core.fsmonitor=false", "-c", "log.showSignature=false")
_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "LC_ALL": "C"}
# Git does not look for a repository of another user, but opens one that is named. For commands that run no program.
AS_GIVEN = ("--git-dir=.git", "--work-tree=.")


def git(folder: Path, *arguments: str, stdin: bytes = b"", seconds: float = 120) -> bytes | None:
    """The command's output, or None if git is missing or refuses.

    Raises `TimeoutError` after `seconds`, or at the event's deadline.
    """
    seconds = deadline.within(seconds)
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k.startswith("GIT_CONFIG_")}
    try:
        done = subprocess.run(
            ["git", *_HARMLESS, "-C", folder, *arguments],
            input=stdin,
            capture_output=True,
            env=inherited | _ENVIRONMENT,
            timeout=seconds,
        )
    except subprocess.TimeoutExpired as error:
        raise TimeoutError(f"git {arguments[0]} took over {seconds:.1f} s in {folder}") from error
    except OSError:
        return None
    return done.stdout if done.returncode == 0 else None


def uncommitted(root: Path, seconds: float = 120, only: Collection[str] = ()) -> list[tuple[str, str]]:
    """Each changed or new path, after git's two status letters."""
    if not os.path.lexists(root / ".git"):
        return []
    # To compare a file, git would run the filters that the repository's configuration names.
    keys = os.fsdecode(
        git(root, "config", "--name-only", "--get-regexp", r"^filter\.", seconds=seconds) or b""
    ).splitlines()
    if any("=" in key for key in keys):  # such a name cannot be overridden
        return []
    unfiltered = [part for key in keys for part in ("-c", f"{key}=")]
    options = ("--porcelain", "-z", "--untracked-files=all", "--ignore-submodules=all")
    records = iter(
        os.fsdecode(
            git(root, *unfiltered, "--literal-pathspecs", "status", *options, "--", *only, seconds=seconds) or b""
        ).split("\0")[:-1]
    )
    changes = []
    for record in records:
        changes.append((record[:2], record[3:]))
        if "R" in record[:2] or "C" in record[:2]:
            next(records, None)  # the path that it came from
    return changes
