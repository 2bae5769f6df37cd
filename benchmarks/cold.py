"""Score the keyword search that answers when the daemon is down.

python benchmarks/cold.py CLONES TASKS.jsonl no-code-prompts.txt
"""

import sys
import tempfile
from itertools import groupby
from pathlib import Path

from ctxroute.agents.events import Place
from ctxroute.offline.search import cold_context
from ctxrouted.reports.benchmark.replay import Checkout
from ctxrouted.reports.benchmark.scoring import first_right, percent, rates_at
from ctxrouted.reports.benchmark.tasks import read_tasks


def main(clones: Path, task_file: Path, chat: Path) -> None:
    ranks, silent = [], []
    for repository, tasks in groupby(sorted(read_tasks(task_file), key=lambda task: task.repo), lambda task: task.repo):
        with tempfile.TemporaryDirectory() as scratch:
            checkout = Checkout(clones / repository.replace("/", "__"), Path(scratch))
            place = Place(checkout.root, None, checkout.root / ".git")
            for task in tasks:
                checkout.go_to(task.commit)
                lines = cold_context(checkout.root, place, task.prompt).splitlines()[4:-1]
                ranks.append(first_right([line.rpartition(":")[0] for line in lines], task))
            silent += [not cold_context(checkout.root, place, prompt) for prompt in chat.read_text().splitlines()]
    print(f"file at {rates_at(ranks)}; nothing for {percent(silent)}% of the prompts that need no code")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
