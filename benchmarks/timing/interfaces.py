"""Timing each way in which ctxroute and its rivals are called."""

import itertools
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from ctxroute.control import daemon
from ctxroute.repo.roles import Role, role_of
from ctxroute.repo.sources import Reader
from ctxrouted.reports.benchmark.replay import trial_visibility
from timing.user import User, payload

REPEATS = 25
SLOW_REPEATS = 8
IDLE_SECONDS = 30


class Timer:
    """Prints each figure as it is measured. F is a bare interpreter start, taken between the runs that it scales."""

    def __init__(self, user: User, root: Path, prompts: list[str]) -> None:
        self.user, self.root, self.prompts = user, root, prompts
        self._sessions = map(str, itertools.count())
        sources = (path for path in trial_visibility(root).candidates() if role_of(path) == Role.SOURCE)
        self.file = root / next(path for path in sources if 8000 < len(Reader(root).read(path) or b"") < 20_000)

    def row(self, name: str, runs: Iterable[Callable[[], float]]) -> None:
        pairs = [(self.user.time(self.root, sys.executable, "-c", "pass"), run()) for run in runs]
        start = statistics.median(bare for bare, _ in pairs)
        median, p95 = np.percentile([seconds for _, seconds in pairs], [50, 95])
        ratios = f"{median / start:6.1f} F, p95 {p95 / start:6.1f} F"
        print(f"{name:34}{1000 * median:8.1f} ms {ratios}  (F = {1000 * start:.1f} ms, {len(pairs)} runs)", flush=True)

    def once(self, name: str, text: str) -> None:
        print(f"{name:34}{text}", flush=True)

    def prompt(self, text: str) -> Callable[[], float]:
        return lambda: self.user.time_hook(self.root, "UserPromptSubmit", next(self._sessions), prompt=text)

    def first_index(self) -> None:
        self.user.time(self.root, "ctxrouted", "start")
        self.once("memory, no project", f"{daemon.call('/status')['memory_mb']} MB")
        self.user.time(self.root, "ctxrouted", "restart")
        seconds = self.user.time(self.root, "ctxroute", "index")
        megabytes = (
            sum(len(Reader(self.root).read(path) or b"") for path in trial_visibility(self.root).candidates()) / 1e6
        )
        files = daemon.call("/status")["projects"][0]["files"]
        self.once(
            "first index", f"{seconds:.1f} s; {files:,} files, {megabytes:.0f} MB, {seconds / megabytes:.3f} s/MB"
        )

    def hooks(self) -> None:
        self.row("prompt hook", map(self.prompt, self.prompts))
        content = self.file.read_text(errors="replace")
        bash = {"tool_name": "Bash", "tool_input": {"command": "git status && pytest -q tests 2>&1 | tail -5"}}
        read = {"tool_name": "Read", "tool_input": {"file_path": str(self.file)}}
        edit = {"tool_name": "Edit", "tool_input": {"file_path": str(self.file), "old_string": content[-200:-100]}}
        patch = {"originalFile": content, "structuredPatch": [{"newStart": 1, "lines": ["-a", "+b"]}]}
        events = {
            "SessionStart": {"source": "startup"},
            "PreToolUse Bash": bash,
            "PostToolUse Bash": bash | {"tool_response": {"stdout": "ok\n" * 40}},
            "PostToolUse Read": read | {"tool_response": {"file": {"content": content, "startLine": 1}}},
            "PreToolUse Edit": edit,
            "PostToolUse Edit": edit | {"tool_response": patch},
            "PostToolUseFailure": bash | {"error": f'Exit code 1\n  File "{self.file}", line 20, in f\nKeyError: 1'},
            "PostToolBatch": {"tool_calls": [bash | {"tool_response": "ok"}]},
            "SubagentStart": {"agent_id": "a"},
            "Stop": {"last_assistant_message": self.prompts[0]},
        }
        for name, fields in events.items():
            self.row(name, [partial(self.user.time_hook, self.root, name.split()[0], "work", **fields)] * REPEATS)
        self.row("PostToolBatch after a search", (partial(self._after_search, each) for each in self.prompts[:REPEATS]))

    def _after_search(self, prompt: str) -> float:
        """In a new conversation, after a search for the prompt's longest word."""
        session = next(self._sessions)
        self.user.time_hook(self.root, "UserPromptSubmit", session, prompt=prompt)
        word = max(re.findall(r"\w+", prompt[:200]), key=len)
        command = f"grep -rnI {word} --exclude-dir=.git . | head -50"
        self.user.time(self.root, "sh", "-c", command)
        output = self.user.output.decode(errors="replace")
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": output}
        return self.user.time_hook(self.root, "PostToolBatch", session, tool_calls=[call])

    def other_doors(self) -> None:
        prompts = self.prompts[:REPEATS]
        self.row(
            "ctxroute search",
            (partial(self.user.time, self.root, "ctxroute", "search", "-", stdin=p.encode()) for p in prompts),
        )
        self.row("ctxroute map", [partial(self.user.time, self.root, "ctxroute", "map")] * SLOW_REPEATS)
        self.row(
            "HTTP /search",
            (partial(_timed, daemon.call, "/search", daemon.request(self.root, prompt=p)) for p in prompts),
        )
        with subprocess.Popen(
            ["ctxroute", "mcp"], cwd=self.root, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as bridge:

            def search(query: str) -> None:
                message = {
                    "jsonrpc": "2.0",
                    "id": 1,
                    "method": "tools/call",
                    "params": {"name": "search", "arguments": {"query": query}},
                }
                bridge.stdin.write(json.dumps(message).encode() + b"\n")
                bridge.stdin.flush()
                assert not json.loads(bridge.stdout.readline())["result"].get("isError")

            search("warm up")
            self.row("MCP search", (partial(_timed, search, prompt) for prompt in prompts))

    def saves(self) -> None:
        original = self.file.read_bytes()

        def save(word: str) -> float:
            time.sleep(0.5)
            began = time.perf_counter()
            self.file.write_bytes(original + f"\n{word}\n".encode())
            while self.file.name not in json.dumps(
                daemon.call("/search", daemon.request(self.root, prompt=word))["results"][:3]
            ):
                assert time.perf_counter() - began < 60
            return time.perf_counter() - began

        try:
            self.row("a save, until a search finds it", (partial(save, f"zq{letter * 6}") for letter in "bcdfghjk"))
        finally:
            self.file.write_bytes(original)

    def at_rest(self) -> None:
        self.user.time(self.root, "ctxroute", "index")
        main = psutil.Process(daemon.call("/health")["pid"])
        time.sleep(6)
        before = [sum(process.cpu_times()[:2]) for process in (main, *main.children())]
        time.sleep(IDLE_SECONDS)
        used = sum(sum(process.cpu_times()[:2]) for process in (main, *main.children())) - sum(before)
        self.once("idle CPU", f"{100 * used / IDLE_SECONDS:.2f}%")
        self.once("memory, settled", f"{daemon.call('/status')['memory_mb']} MB")

    def restart(self) -> None:
        self.user.time(self.root, "ctxrouted", "stop")
        began = time.perf_counter()
        self.user.time(self.root, "ctxrouted", "start")
        while daemon.call("/index", daemon.request(self.root, seconds=0.02), 60)["state"] == "building":
            pass
        daemon.call("/search", daemon.request(self.root, prompt=self.prompts[0]))
        self.once("restart, to the first warm answer", f"{time.perf_counter() - began:.2f} s")

    def while_building(self) -> None:
        """Prompts in this project while a copy with other content is indexed beside it."""
        self.user.time(self.root, "ctxroute", "index")
        with tempfile.TemporaryDirectory() as other:
            for number, path in enumerate(trial_visibility(self.root).candidates()[:6000]):
                Path(other, f"{number}{Path(path).suffix}").write_bytes((Reader(self.root).read(path) or b"") + b"\n\n")
            is_building = lambda _: daemon.call("/index", daemon.request(Path(other)))["progress"]  # noqa: E731
            self.row(
                "prompt hook, during another's build", map(self.prompt, itertools.takewhile(is_building, self.prompts))
            )
            self.user.time(self.root, "ctxrouted", "stop")

    def cold(self) -> None:
        self.user.time(self.root, "ctxrouted", "stop")
        self.row("cold fallback", map(self.prompt, self.prompts[:REPEATS]))

    def rivals(self, semble: str | None, codegraph: str | None, model: str) -> None:
        """On a copy, since codegraph writes into the repository, and with no network."""
        with tempfile.TemporaryDirectory() as folder:
            copy, prompts = (
                Path(shutil.copytree(self.root, f"{folder}/copy", symlinks=True)),
                self.prompts[:SLOW_REPEATS],
            )
            run = partial(self.user.time, copy, "unshare", "--net", "--map-current-user", SEMBLE_MODEL_NAME=model)
            if semble:
                self.once("semble: first index", f"{run(semble, 'search', 'x'):.1f} s")
                self.row("semble: search", (partial(run, semble, "search", "--", prompt) for prompt in prompts))
            if codegraph:
                self.once("codegraph: first index", f"{run(codegraph, 'init'):.1f} s")
                events = (payload(copy, "UserPromptSubmit", next(self._sessions), prompt=prompt) for prompt in prompts)
                self.row(
                    "codegraph: prompt hook", (partial(run, codegraph, "prompt-hook", stdin=event) for event in events)
                )


def _timed(function: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - began
