"""Keep a scratch daemon under load, and then kill it again and again. It ends by itself, and fails on any fault.

python benchmarks/soak.py [--model MODEL] [--events N] [--length N] [--kills N]
"""

import argparse
import json
import random
import sqlite3
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil

from ctxroute.control import daemon, launch
from ctxrouted.local import LocalProject
from ctxrouted.memory.store import default_path
from timing.load import WORDS, Project, converse
from timing.user import User

PROJECTS = 5
CONVERSATIONS = 20
ROUNDS = 5


def soak(projects: list[Project], events: int, length: int) -> None:
    process = psutil.Process(daemon.call("/health")["pid"])
    for number in range(ROUNDS):
        with ThreadPoolExecutor(CONVERSATIONS) as pool:
            each = events // ROUNDS // CONVERSATIONS
            jobs = [
                pool.submit(converse, projects[n % PROJECTS], f"{number}-{n}", each, length)
                for n in range(CONVERSATIONS)
            ]
            outcomes = sum((job.result() for job in jobs), Counter())
        usage = f"{daemon.call('/status')['memory_mb']} MB, {process.num_threads()} threads"
        print(f"round {number + 1}: {usage}, {process.num_fds()} descriptors; {dict(outcomes)}", flush=True)
        assert outcomes["status 200"] == each * CONVERSATIONS


def compare_with_fresh(project: Project) -> None:
    """Without a rescan: the watcher alone must have kept up."""
    time.sleep(1)
    with LocalProject(project.root) as fresh:
        for word in WORDS:
            live = daemon.call("/references", daemon.request(project.root, symbol=word))
            assert live == fresh._call("/references", symbol=word), f"{project.root} differs for {word}"


def kill_repeatedly(projects: list[Project], rounds: int) -> None:
    learned = 0
    for number in range(rounds):
        daemon.start()
        process, stop = psutil.Process(daemon.call("/health")["pid"]), threading.Event()
        with ThreadPoolExecutor(PROJECTS) as pool:
            jobs = [
                pool.submit(converse, project, f"kill-{number}-{project.root.name}", 2000, 500, stop)
                for project in projects
            ]
            time.sleep(random.Random(number).uniform(0.1, 0.7))
            process.kill()
            stop.set()
            for job in jobs:
                job.result()
        with closing(sqlite3.connect(default_path())) as store:
            assert store.execute("PRAGMA quick_check").fetchall() == [("ok",)]
            (rows,) = store.execute("SELECT count(*) FROM touches").fetchone()
        assert rows >= learned
        learned = rows
    assert not list(default_path().parent.glob("*.damaged-*"))
    print(f"{rounds} kills: the store opened each time, and grew to {learned:,} touches")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="none")
    parser.add_argument("--events", type=int, default=100_000)
    parser.add_argument("--length", type=int, default=500, help="events in each conversation")
    parser.add_argument("--kills", type=int, default=100)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        user = User(home, options.model)
        projects = [Project(Path(home, f"project{number}").resolve()) for number in range(PROJECTS)]
        try:
            for project in projects:
                user.time(project.root, "ctxroute", "index")
            soak(projects, options.events, options.length)
            for project in projects:
                compare_with_fresh(project)
            print(
                "each live index agrees with one built afresh; faults:",
                json.dumps(daemon.call("/status")["faulty_plugins"]),
            )
            kill_repeatedly(projects, options.kills)
        finally:
            daemon.stop()
            print(*(line for line in launch.log_path().read_text().splitlines() if " INFO " not in line), sep="\n")


if __name__ == "__main__":
    main()
