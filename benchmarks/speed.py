"""Time the installed hook on a repository, against a bare interpreter start in the same run.

python benchmarks/speed.py REPOSITORY TASKS.jsonl [--model FOLDER]
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ctxroute.install.hooks import hook_command


class Scratch:
    """Runs commands in the repository as a user with an empty home folder."""

    def __init__(self, home: str, repository: Path, model: str) -> None:
        self.repository = repository
        path = f"{Path(sys.executable).parent}:/usr/bin:/bin"
        self.environment = {"HOME": home, "PATH": path, "LANG": "C.UTF-8", "CTXROUTE_MODEL": model}

    def time(self, *command: str, stdin: bytes = b"") -> float:
        began = time.perf_counter()
        subprocess.run(command, input=stdin, cwd=self.repository, env=self.environment, capture_output=True, check=True)
        return time.perf_counter() - began

    def time_prompts(self, name: str, prompts: list[str]) -> None:
        bare, hook = [], []
        for number, prompt in enumerate(prompts):
            event = {"hook_event_name": "UserPromptSubmit", "session_id": f"{name}{number}", "prompt": prompt}
            payload = json.dumps(event | {"cwd": str(self.repository)}).encode()
            bare.append(self.time(sys.executable, "-c", "pass"))
            hook.append(self.time("sh", "-c", hook_command(), stdin=payload))
        start, median, p95 = statistics.median(bare), statistics.median(hook), statistics.quantiles(hook, n=20)[-1]
        print(f"{name}: median {1000 * median:.1f} ms ({median / start:.1f} F), p95 {p95 / start:.1f} F", end="")
        print(f"; F = {1000 * start:.1f} ms, {len(prompts)} prompts")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("tasks", type=Path)
    parser.add_argument("--model", default="none")
    options = parser.parse_args()
    tasks = [json.loads(line) for line in options.tasks.read_text().splitlines()]
    prompts = [task["prompt"] for task in tasks if task["repo"].endswith(options.repository.name)][:200]
    with tempfile.TemporaryDirectory() as home:
        scratch = Scratch(home, options.repository.resolve(), options.model)
        try:
            print(f"first index: {scratch.time('ctxroute', 'index'):.1f} s")
            scratch.time_prompts("prompt hook", prompts)
        finally:
            scratch.time("ctxrouted", "stop")
        scratch.time_prompts("cold fallback", prompts[:30])


if __name__ == "__main__":
    main()
