"""Where ctxroute keeps things, by the environment. On the hook's fast path, so it does without `os` and `pathlib`."""

import posix
import sys

# A socket's path holds 104 bytes on macOS and 108 on Linux.
MAX_SOCKET_PATH = 100
SOCKET_NAME = "daemon.sock"


def variable(name: str) -> str:
    """An environment variable, or the empty string."""
    return posix.environ.get(name.encode(), b"").decode(sys.getfilesystemencoding(), "surrogateescape")


def is_disabled() -> bool:
    """Whether this shell has switched ctxroute off."""
    return variable("CTXROUTE_DISABLED").lower() not in ("", "0", "false", "no")


def home() -> str:
    if found := variable("HOME"):
        return found
    import pwd

    return pwd.getpwuid(posix.getuid()).pw_dir


def config_folder() -> str:
    return _folder("XDG_CONFIG_HOME", ".config", "")


def state_folder() -> str:
    return _folder("XDG_STATE_HOME", ".local/state", "/state")


def cache_folder() -> str:
    return _folder("XDG_CACHE_HOME", ".cache", "/cache")


def socket_folders() -> list[str]:
    """Where the socket may be, in order. The last serves when a path is too long or cannot hold a socket."""
    runtime = variable("XDG_RUNTIME_DIR")
    state = state_folder()
    usual = runtime + "/ctxroute" if runtime.startswith("/") and not variable("CTXROUTE_HOME") else state + "/run"
    tag = int.from_bytes(state.encode(errors="replace")) % (2**61 - 1)
    spare = f"/tmp/ctxroute-{posix.getuid()}-{tag:x}"
    return [usual, spare] if len(f"{usual}/{SOCKET_NAME}".encode(errors="replace")) <= MAX_SOCKET_PATH else [spare]


def is_private(folder: str) -> bool:
    """Whether this is a real folder that only its owner, the current user, can enter."""
    try:
        found = posix.lstat(folder)
    except OSError:
        return False
    return found.st_uid == posix.getuid() and found.st_mode & 0o170077 == 0o040000


def _folder(xdg_name: str, default: str, part: str) -> str:
    # Hooks, commands and the daemon run in different folders, so a relative path counts from the home folder.
    if override := variable("CTXROUTE_HOME").rstrip("/"):
        return (override if override.startswith("/") else f"{home()}/{override.removeprefix('~/')}") + part
    base = variable(xdg_name)
    return (base if base.startswith("/") else f"{home()}/{default}") + "/ctxroute"
