"""Mine extra tuning tasks from the histories of repositories, and print them in the task files' format.

python benchmarks/mine.py CLONES OWNER/NAME... > mined.jsonl
"""

import argparse
import itertools
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import msgspec

from ctxroute.repo.git import git
from ctxrouted.reports.benchmark.tasks import Task, mine_tasks

TASKS_PER_TREE = 10
_TRAILER = re.compile(r"^(?:[A-Z][a-z]+(?:-[A-Za-z]+)+: .*|-{5,})$", re.MULTILINE)


def on_shared_trees(clone: Path, tasks: list[Task]) -> Iterator[Task]:
    """Move each task back to an earlier one's tree if its files are the same there, which saves indexing."""
    for first in range(0, len(tasks), TASKS_PER_TREE):
        tree = tasks[first].commit
        for task in tasks[first : first + TASKS_PER_TREE]:
            is_later = git(clone, "merge-base", "--is-ancestor", tree, task.commit) is not None
            if is_later and git(clone, "diff-tree", "-r", "--quiet", tree, task.commit, "--", *task.gold) is not None:
                yield replace(task, commit=tree)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="holds a clone OWNER__NAME of each repository")
    parser.add_argument("repositories", nargs="+")
    parser.add_argument("--count", type=int, default=400, help="commits to take from each")
    options = parser.parse_args()
    for name in options.repositories:
        clone = options.clones / name.replace("/", "__")
        tasks = list(itertools.islice(mine_tasks(clone, message="%B"), options.count))[::-1]
        for number, task in enumerate(on_shared_trees(clone, tasks)):
            # A long message reads somewhat like a bug report. One in three is cut to its subject all the same.
            prompt = _TRAILER.sub("", task.prompt).strip() if number % 3 else task.prompt.partition("\n")[0]
            sys.stdout.buffer.write(msgspec.json.encode(replace(task, repo=name, prompt=prompt)) + b"\n")


if __name__ == "__main__":
    main()
