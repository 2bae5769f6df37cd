"""Time every interface on each repository, as users call it, and the rivals in the same run.

python benchmarks/speed.py --prompts issues.jsonl --model MODEL --semble PATH --codegraph PATH REPOSITORY...

It appends to one source file of each repository for a few seconds, and then restores it.
"""

import argparse
import tempfile
from pathlib import Path

from ctxroute.control import daemon
from ctxrouted.reports.benchmark.tasks import read_tasks
from timing.interfaces import Timer
from timing.user import User

PROMPTS = 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--prompts", type=Path, required=True, help="a task file; a repository's own tasks come first")
    parser.add_argument("--model", required=True, help="the folder of a model2vec model")
    parser.add_argument("--semble", help="its executable")
    parser.add_argument("--codegraph", help="its executable")
    options = parser.parse_args()
    tasks = read_tasks(options.prompts)
    for root in map(Path.resolve, options.repositories):
        print(f"\n{root.name}")
        prompts = [task.prompt for task in sorted(tasks, key=lambda task: not task.repo.endswith(root.name))][:PROMPTS]
        with tempfile.TemporaryDirectory() as home:
            timer = Timer(User(home, options.model), root, prompts)
            try:
                for step in (
                    timer.first_index,
                    timer.hooks,
                    timer.saves,
                    timer.at_rest,
                    timer.other_doors,
                    timer.restart,
                ):
                    step()
                timer.while_building()
            finally:
                daemon.stop()
            timer.cold()
            if options.semble or options.codegraph:
                timer.rivals(options.semble, options.codegraph, options.model)


if __name__ == "__main__":
    main()
