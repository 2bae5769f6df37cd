"""`ctxroute benchmark --conversations`: score the user's own conversations in a project."""

import itertools
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ctxroute.agents.claude.exchanges import read_exchanges, transcripts_in
from ctxroute.agents.claude.settings import config_folder
from ctxroute.errors import CtxrouteError
from ctxroute.repo.project import find_root
from ctxrouted.reports.benchmark.miner import Miner
from ctxrouted.reports.benchmark.playback import play
from ctxrouted.reports.benchmark.repository import Repository
from ctxrouted.reports.benchmark.stage import Connect, open_stage
from ctxrouted.reports.benchmark.tally import Score
from ctxrouted.reports.benchmark.turns import Turn

DEFAULT_TURNS = 200


def score_conversations(root: Path, count: int | None, connect: Connect) -> dict[str, Any]:
    """Replay up to `count` turns of the latest conversations, and return the scores."""
    repository = Repository(root)
    if not repository.output("rev-parse", "--verify", "HEAD"):
        raise CtxrouteError(f"{root} is not a git repository with a commit, so its earlier files are unknown")
    miner = Miner(repository, root.name)
    turns = list(itertools.islice(_turns(repository, miner), count or DEFAULT_TURNS))
    if not turns:
        reasons = ", ".join(f"{number} {reason}" for reason, number in miner.left_out.items())
        raise CtxrouteError(f"the conversations in {root} have no turn to replay: {reasons or 'they hold no prompt'}")
    with open_stage(root, connect) as stage:
        progress = tqdm(play(stage, turns), total=len(turns), unit=" turns", leave=False, disable=None)
        score = sum((played.score for played in progress), Score())
        models = stage.engine.models
    return {
        **score.summary(),
        "conversations": len({turn.session for turn in turns}),
        "left_out": dict(miner.left_out),
        "model": models.name if models.model else None,
    }


def _turns(repository: Repository, miner: Miner) -> Iterator[Turn]:
    """The turns of each conversation from its beginning, the latest conversation first."""
    head = repository.output("rev-parse", "HEAD").strip()
    for transcript in sorted(_transcripts(repository), key=os.path.getmtime, reverse=True):
        yield from miner.turns(transcript.stem, read_exchanges(transcript), partial(_tips, repository, head))


def _transcripts(repository: Repository) -> list[Path]:
    """The transcripts of conversations that began in the repository or one of its worktrees."""
    rows = repository.output("worktree", "list", "--porcelain").split("\n")
    worktrees = [os.path.realpath(row.removeprefix("worktree ")) for row in rows if row.startswith("worktree ")]
    roots = {repository.path, *map(Path, worktrees)}
    found = [transcript for transcript, start in transcripts_in(config_folder()) if _belongs(start, roots)]
    if not found:
        raise CtxrouteError(
            f"{config_folder() / 'projects'} has no transcript of a conversation in {repository.path}; "
            "work with Claude Code there first, or run `ctxroute benchmark` to replay the commits"
        )
    return found


def _belongs(folder: Path, roots: set[Path]) -> bool:
    """Whether a folder is in one of these projects. One that is gone counts as its nearest parent that is not."""
    nearest = next(filter(os.path.isdir, (folder, *folder.parents)), folder)
    return find_root(nearest) in roots


def _tips(repository: Repository, head: str, time: int, branch: str) -> list[str]:
    """The reflogs come first, since they know of commits that were later rebased or squashed."""
    tips = [repository.position("HEAD", time), head]
    if branch in repository.branches:
        return [repository.position(f"refs/heads/{branch}", time), repository.branches[branch], *tips]
    return tips
