"""Building the cases from the manifest's task sets, and getting the clones that they need."""

import logging
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from ctxroute.errors import CtxrouteError
from ctxrouted.reports.benchmark.tasks import Task, read_tasks
from fitting.clones import clone_path, ensure_clone
from fitting.corpus import Case
from fitting.manifest import Group, Manifest, Mining, TaskSet
from fitting.mining import message_tasks, subject_tasks

MINERS = {"subjects": subject_tasks, "messages": message_tasks}

log = logging.getLogger(__name__)


def task_sets(manifest: Manifest, folder: Path, supplied: dict[str, Path], scored: dict[str, Path]) -> list[TaskSet]:
    """Return the manifest's sets, each with a source, and then those that are only scored.

    `folder` holds the manifest. A supplied file takes the place of its group's source.
    """
    names = [each.group.name for each in manifest.sets]
    if unknown := supplied.keys() - names:
        raise CtxrouteError(f"the manifest has no group {min(unknown)}; it has {', '.join(names)}")
    if len({*names, *scored}) < len(names) + len(scored):
        raise CtxrouteError(f"each group needs a name of its own: {', '.join([*names, *scored])}")
    sets = []
    for each in manifest.sets:
        name = each.group.name
        if name in supplied:
            sets.append(TaskSet(each.group, str(supplied[name])))
        elif each.file:
            sets.append(TaskSet(each.group, str(folder / each.file)))
        elif each.mine:
            sets.append(each)
        else:
            raise CtxrouteError(f"the group {name} needs a task file; add --tasks {name}=FILE")
    return sets + [TaskSet(Group(name, weight=0), str(path)) for name, path in scored.items()]


def build_cases(manifest: Manifest, sets: list[TaskSet], clones: Path) -> list[Case]:
    """Read or mine each set's tasks, in order, and clone every repository that is missing."""
    read = {each.group: read_tasks(Path(each.file)) for each in sets if each.file}
    commits = defaultdict(list, {repository: [pin] for repository, pin in manifest.pins.items()})
    for tasks in read.values():
        for task in tasks:
            commits[task.repo].append(task.commit)
    for repository, needed in commits.items():
        ensure_clone(clone_path(clones, repository), manifest.url(repository), needed)

    cases = []
    for each in sets:
        tasks = read[each.group] if each.file else _mine(each.mine, manifest.pins, clones)
        log.info("%s: %d tasks", each.group.name, len(tasks))
        cases += [Case(each.group, task) for task in tasks]
    return cases


def _mine(mining: Mining, pins: dict[str, str], clones: Path) -> list[Task]:
    tasks = []
    for repository in mining.repositories:
        found = MINERS[mining.prompts](clone_path(clones, repository), pins[repository], mining.count)
        tasks += [replace(task, repo=repository) for task in found]
    return tasks
