"""Mine turns from public recordings of Claude Code, or replay such turns and score what ctxroute sends.

python benchmarks/conversations.py mine --clones CLONES --cap 40 > turns.jsonl
python benchmarks/conversations.py replay --clones CLONES turns.jsonl

The replay has a scratch store and the default settings. CTXROUTE_MODEL chooses the embedding model.
"""

import argparse
import json
import logging
import os
import sys
from collections.abc import Collection
from pathlib import Path

import msgspec

from ctxroute.errors import CtxrouteError
from ctxrouted.dispatch import Dispatcher
from ctxrouted.rank.forecast import Models, load_models
from ctxrouted.reports.benchmark.playback import play
from ctxrouted.reports.benchmark.stage import open_stage
from ctxrouted.reports.benchmark.tally import Score
from ctxrouted.reports.benchmark.turns import read_turns
from fitting.clones import clone_path, ensure_clone
from fitting.folds import NO_FOLD
from fitting.recordings import RECORDINGS, read_recordings, recorded_turns


def parse_options() -> argparse.Namespace:
    """Read the command line."""
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("--clones", type=Path, required=True, help="holds each repository as OWNER__NAME")
    shared.add_argument("--only", action="append", metavar="OWNER/NAME", help="this repository; may be repeated")
    shared.add_argument("--recordings", type=Path, default=RECORDINGS, help="the repositories and their pins")
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)

    mining = commands.add_parser("mine", parents=[shared], help="print turns as JSON lines")
    mining.add_argument("--cap", type=int, default=0, help="the most turns from one repository (default: all)")
    mining.set_defaults(command=mine)

    replaying = commands.add_parser("replay", parents=[shared], help="print the scores by repository, and in all")
    replaying.add_argument("turns", type=Path, help="a file that `mine` wrote")
    replaying.add_argument("--keep", type=Path, default=os.devnull, help="gets each turn's counts and texts")
    replaying.add_argument(
        "--held-out", type=Path, help="a fit's held-out folder, to score with in place of what ships"
    )
    replaying.set_defaults(command=replay)
    return parser.parse_args()


def mine(options: argparse.Namespace) -> None:
    """Print each repository's turns."""
    if options.cap < 0:
        raise CtxrouteError("--cap must be 0, for all, or more")
    recordings = read_recordings(options.recordings)
    for name in _chosen(recordings.repositories, options.only, options.recordings):
        for turn in recorded_turns(recordings, name, options.clones, options.cap):
            print(json.dumps(msgspec.to_builtins(turn)))


def replay(options: argparse.Namespace) -> None:
    """Replay each repository's turns, and print the scores."""
    host = read_recordings(options.recordings).host
    turns = read_turns(options.turns)
    total = Score()
    with open(options.keep, "wb") as kept:
        for name in _chosen(sorted({turn.repo for turn in turns}), options.only, options.turns):
            own = [turn for turn in turns if turn.repo == name]
            clone = clone_path(options.clones, name)
            ensure_clone(clone, f"{host}/{name}", (turn.commit for turn in own))
            score = Score()
            with open_stage(clone, lambda engine: Dispatcher(engine).respond, _models(options.held_out, name)) as stage:
                for played in play(stage, own):
                    kept.write(msgspec.json.encode(played) + b"\n")
                    score += played.score
            print(json.dumps({"repo": name, **score.summary()}), flush=True)
            total += score
    print(json.dumps({"repo": "all", **total.summary()}))


def _models(held_out: Path | None, repository: str) -> Models | None:
    """The models that were fitted without this repository. Any fold will do for one that the fit never saw."""
    if held_out is None:
        return None
    fold = json.loads((held_out / "folds.json").read_text()).get(repository, 0)
    if fold == NO_FOLD:
        raise CtxrouteError(f"cannot hold {repository} out, since every fit uses its commits")
    return load_models(held_out / str(fold))


def _chosen(names: Collection[str], only: list[str] | None, source: Path) -> list[str]:
    if unknown := set(only or ()) - set(names):
        raise CtxrouteError(f"{source} has nothing of {', '.join(sorted(unknown))}")
    return [name for name in names if not only or name in only]


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("fitting").setLevel(logging.INFO)
    parsed = parse_options()
    try:
        parsed.command(parsed)
    except (CtxrouteError, OSError) as error:
        sys.exit(f"error: {error}")
