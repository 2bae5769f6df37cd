"""Tasks from a repository's history, up to a pinned commit."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ctxroute.repo.git import git
from ctxrouted.reports.benchmark.tasks import Task, mine_tasks

TASKS_PER_TREE = 10
_TRAILER = re.compile(r"^(?:[A-Z][a-z]+(?:-[A-Za-z]+)+: .*|-{5,})$", re.MULTILINE)


def subject_tasks(clone: Path, pin: str, count: int) -> list[Task]:
    """Return the last suitable commits, oldest first, with their subjects as prompts."""
    return list(itertools.islice(mine_tasks(clone, pin), count))[::-1]


def message_tasks(clone: Path, pin: str, count: int) -> list[Task]:
    """Return those of the last suitable commits that can share trees, oldest first, with their messages as prompts."""
    commits = list(itertools.islice(mine_tasks(clone, pin, message="%B"), count))[::-1]
    tasks = []
    for number, task in enumerate(_on_shared_trees(clone, commits)):
        # A long message reads somewhat like a bug report. One in three is cut to its subject all the same.
        prompt = _TRAILER.sub("", task.prompt).strip() if number % 3 else task.prompt.partition("\n")[0]
        tasks.append(replace(task, prompt=prompt))
    return tasks


def _on_shared_trees(clone: Path, tasks: list[Task]) -> Iterator[Task]:
    """Move each task back to an earlier one's tree if its files are the same there, which saves indexing."""
    for first in range(0, len(tasks), TASKS_PER_TREE):
        tree = tasks[first].commit
        for task in tasks[first : first + TASKS_PER_TREE]:
            is_later = git(clone, "merge-base", "--is-ancestor", tree, task.commit) is not None
            if is_later and git(clone, "diff-tree", "-r", "--quiet", tree, task.commit, "--", *task.gold) is not None:
                yield replace(task, commit=tree)
