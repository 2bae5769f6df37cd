"""Running git in a repository that is not trusted."""

import os
import subprocess
from pathlib import Path

# A repository's own configuration could otherwise make a read-only command run a program or use the network.
_HARMLESS = ("-c", "core.fsmonitor=false", "-c", "log.showSignature=false")
_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "LC_ALL": "C"}


def git(folder: Path, *arguments: str, stdin: bytes = b"", seconds: float = 120) -> bytes | None:
    """The command's output, or None if git is missing or refuses. Raises `TimeoutError` after `seconds`."""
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
        raise TimeoutError(f"git {arguments[0]} took over {seconds:.0f} s in {folder}") from error
    except OSError:
        return None
    return done.stdout if done.returncode == 0 else None
