"""A scratch user: a home folder, repositories in it, and the installed commands."""

import json
import os
import subprocess
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ctxroute.control import daemon
from ctxroute.install.hooks import EVENTS, hook_command

BIN = Path(sys.executable).parent
PAYLOADS = Path(__file__).parent.parent / "payloads"


class Sandbox:
    def __init__(self, root):
        self.root = root.resolve()
        self.home = self.root / "home"
        self.claude = self.home / ".claude"
        self.home.mkdir()
        (self.root / "run").mkdir(mode=0o700)
        (self.root / "tmp").mkdir()
        self.env = {
            "HOME": str(self.home),
            "XDG_CONFIG_HOME": str(self.home / ".config"),
            "XDG_STATE_HOME": str(self.home / ".local/state"),
            "XDG_CACHE_HOME": str(self.home / ".cache"),
            "XDG_RUNTIME_DIR": str(self.root / "run"),
            "CLAUDE_CONFIG_DIR": str(self.claude),
            "TMPDIR": str(self.root / "tmp"),
            "PATH": f"{BIN}:/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin",
            "LANG": "C.UTF-8",
            "CTXROUTE_MODEL": "none",
            "HF_HUB_OFFLINE": "1",
            "GIT_CONFIG_NOSYSTEM": "1",
        }

    def run(self, *command, cwd=None, stdin="", env=None, check=True):
        done = subprocess.run(
            [str(part) for part in command],
            cwd=cwd or self.home,
            env={**self.env, **(env or {})},
            input=stdin,
            capture_output=True,
            text=True,
            timeout=180,
        )
        assert not check or done.returncode == 0, f"{command} exited {done.returncode}: {done.stdout}{done.stderr}"
        return done

    def git(self, folder, *arguments):
        options = ["user.name=test", "user.email=test@example.invalid", "protocol.file.allow=always"]
        return self.run("git", *(part for option in options for part in ("-c", option)), *arguments, cwd=folder).stdout

    def write(self, folder, files):
        for name, content in files.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder

    def commit(self, folder, files, subject="Change files"):
        self.write(folder, files)
        self.git(folder, "add", "-A")
        self.git(folder, "commit", "-q", "--allow-empty", "-m", subject)

    def repository(self, files, name="project"):
        folder = self.home / name
        folder.mkdir(parents=True, exist_ok=True)
        self.git(folder, "init", "-q", "-b", "main")
        self.commit(folder, files, "Start")
        return folder

    def payload(self, name, cwd, **fields):
        """A payload recorded from Claude Code, moved to `cwd`."""
        recorded = (PAYLOADS / f"{name}.json").read_text().replace("/home/dev/project", str(cwd))
        return {**json.loads(recorded.replace("/home/dev", str(self.home))), **fields}

    def hook(self, payload, env=None, label=""):
        """Run one hook as the host does, and return its reply. Without a label such as "2/3", it is the only one."""
        stdin = payload if isinstance(payload, str) else json.dumps(payload)
        done = self.run("sh", "-c", hook_command(label), stdin=stdin, env=env)
        assert done.stderr == ""
        return json.loads(done.stdout) if done.stdout else {}

    def hooks(self, payload, env=None):
        """Run all of the event's hooks side by side as the host does, and return their replies, the first's first."""
        labels = labels_for(payload)
        with ThreadPoolExecutor(len(labels)) as threads:
            return list(threads.map(lambda label: self.hook(payload, env, label), labels))

    def prompt(self, cwd, prompt, env=None, parts=False, **fields):
        """The context that the hook adds to a prompt, in a new conversation unless `session_id` is given."""
        fields = {"session_id": uuid.uuid4().hex, "prompt": prompt, **fields}
        payload = self.payload("UserPromptSubmit", cwd, **fields)
        replies = self.hooks(payload, env) if parts else [self.hook(payload, env)]
        return "\n".join(contexts_of(replies))

    def indexed(self, files, name="project"):
        folder = self.repository(files, name)
        self.run("ctxroute", "index", cwd=folder)
        return folder

    def close(self):
        assert os.environ["HOME"] == str(self.home)
        daemon.stop()


def labels_for(payload):
    """The labels of the hooks that `init` registers for this payload's event."""
    return next(event.labels() for event in EVENTS if event.name == payload["hook_event_name"])


def contexts_of(replies):
    """The contexts of those replies that have one."""
    contexts = [reply.get("hookSpecificOutput", {}).get("additionalContext") for reply in replies]
    return list(filter(None, contexts))


def eventually(condition, seconds=15):
    """Wait for `condition` to return something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return result
