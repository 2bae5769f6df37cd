"""Turns from public repositories that keep their Claude Code transcripts on the branch entire/checkpoints/v1.

The Entire CLI writes that branch, and links each checkpoint to a commit by a trailer. The prompts are other people's
words: commit none of them, and let no fitted file hold their text.
"""

import itertools
import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import msgspec

from ctxroute.agents.claude.exchanges import exchanges_in
from ctxroute.agents.claude.transcript import record_in
from ctxroute.agents.fields import text
from ctxroute.errors import CtxrouteError
from ctxrouted.reports.benchmark.miner import Miner
from ctxrouted.reports.benchmark.repository import Repository
from ctxrouted.reports.benchmark.turns import Turn
from fitting.clones import clone_path, ensure_clone
from fitting.manifest import Commit
from fitting.personal import without_personal_details

RECORDINGS = Path(__file__).parent.parent / "recordings.toml"
SESSION_CAP = 30  # so that one marathon does not fill a repository's share

_TRAILER = re.compile(r"Entire-Checkpoint: (\w{12})")

log = logging.getLogger(__name__)


class Source(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    commit: Commit  # of the branch with the transcripts
    licence: str


class Recordings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    repositories: dict[str, Source]  # by OWNER/NAME
    host: str = "https://github.com"


@dataclass
class _Session:
    checkpoints: set[str] = field(default_factory=set)
    copies: list[tuple[int, str]] = field(default_factory=list)  # the size and the blob of each stored transcript


def read_recordings(path: Path = RECORDINGS) -> Recordings:
    """Read and check the list of repositories."""
    try:
        return msgspec.toml.decode(path.read_bytes(), type=Recordings)
    except msgspec.DecodeError as error:
        raise CtxrouteError(f"{path}: {error}") from error


def recorded_turns(recordings: Recordings, name: str, clones: Path, cap: int = 0) -> list[Turn]:
    """Return at most `cap` turns of a repository, or all for 0. It is cloned if it is not among the clones."""
    clone = clone_path(clones, name)
    pin = recordings.repositories[name].commit
    ensure_clone(clone, f"{recordings.host}/{name}", [pin])
    repository = Repository(clone)
    miner = Miner(repository, name)
    turns: list[Turn] = []
    # Sessions come in the order of their random ids, so the first ones are a fair sample.
    for session in _turns_by_session(repository, miner, pin):
        turns += itertools.islice(session, min(SESSION_CAP, cap - len(turns)) if cap else None)
        if cap and len(turns) == cap:
            break
    log.info("%s: %d turns; left out: %s", name, len(turns), dict(miner.left_out))
    return turns


def _turns_by_session(repository: Repository, miner: Miner, pin: str) -> Iterator[list[Turn]]:
    linked = _commits_by_checkpoint(repository)
    for name, session in sorted(_sessions(repository, pin).items()):
        if not session.copies:
            continue
        _, longest = max(session.copies)
        commits = sorted(commit for checkpoint in session.checkpoints for commit in linked[checkpoint])
        turns = miner.turns(name, exchanges_in(repository.blob(longest)), partial(_tips, repository, commits))
        cleaned = [without_personal_details(turn) for turn in turns]
        miner.left_out["with a secret or a personal detail"] += cleaned.count(None)
        yield [turn for turn in cleaned if turn]


def _sessions(repository: Repository, pin: str) -> dict[str, _Session]:
    """The sessions on the branch, by id. A checkpoint's id is the first two folders of its path."""
    tree = repository.tree(pin)
    sessions: defaultdict[str, _Session] = defaultdict(_Session)
    for row in repository.output("ls-tree", "-rlz", pin).split("\0")[:-1]:
        _, _, blob, size, path = row.split(None, 4)
        folder, _, file = path.rpartition("/")
        about = tree.get(f"{folder}/metadata.json")
        if file != "full.jsonl" or not about:
            continue
        if name := text(record_in(repository.blob(about)), "session_id"):
            sessions[name].checkpoints.add("".join(path.split("/")[:2]))
            if size.isdigit():  # a partial clone may lack the blob
                sessions[name].copies.append((int(size), blob))
    return sessions


def _commits_by_checkpoint(repository: Repository) -> defaultdict[str, list[tuple[int, str]]]:
    """The time and the id of the commits that name each checkpoint."""
    linked = defaultdict(list)
    log_of_code = repository.output("log", "--exclude=refs/heads/entire/*", "--all", "-z", "--format=%H %ct %B")
    for row in log_of_code.split("\0")[:-1]:
        commit, time, message = row.split(" ", 2)
        for checkpoint in _TRAILER.findall(message):
            linked[checkpoint].append((int(time), commit))
    return linked


def _tips(repository: Repository, commits: list[tuple[int, str]], time: int, branch: str) -> list[str]:
    """The session's next commit, its last one, and the tip of its branch."""
    later = [commit for committed, commit in commits if committed >= time]
    earlier = [commit for committed, commit in commits if committed < time]
    return [*later[:1], *earlier[-1:], repository.branches.get(branch, "")]
