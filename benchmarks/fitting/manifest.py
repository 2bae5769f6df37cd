"""The manifest: which repositories and tasks the ranker is fitted on, and with which recipes."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec

from ctxroute.errors import CtxrouteError
from fitting.train import Recipe

RANKER_STAGES = ("terms", "shortlist", "files", "spans", "gate")
FORESTS = ("wanted", "soon", "edited", "passages")

Commit = Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{40}$")]


class _Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt key is an error, since it would otherwise change the fit in silence."""


class Group(_Table):
    """How the fit treats some tasks. The name only labels their figures."""

    name: str
    weight: float = 1.0  # of each task in the fit
    scored: bool = True
    fold_load: int = 1  # what a scored task counts for when the folds are balanced
    tiny_share: float = 0.08  # of the short tasks, those also asked in a project of a few files
    gate_only: bool = False  # for tasks whose right files are none, or only roughly known

    @property
    def fitted(self) -> bool:
        return self.weight > 0


class Mining(_Table):
    """Tasks from the commits up to each repository's pin."""

    prompts: Literal["subjects", "messages"]
    count: int  # commits to take from each repository
    repositories: list[str]


class TaskSet(_Table):
    """A group and the source of its tasks. With no source here, the user supplies a file."""

    group: Group
    file: str | None = None  # relative to the manifest
    mine: Mining | None = None


class MadeUp(_Table):
    """How many prompts of each kind are made up for each repository."""

    functions: int
    subjects: int
    tests_or_docs: int
    chats: int


class Boosting(_Table):
    """The recipe for one forest."""

    trees: int
    leaves: int
    depth: int
    rate: float
    min_rows: int = 100  # in a leaf
    # By the rows' source: "request", "round", or a group of tasks.
    weights: dict[str, float] = msgspec.field(default_factory=dict)
    other_weight: float = 1.0


class Manifest(_Table):
    pins: dict[str, Commit]  # by OWNER/NAME
    sets: list[TaskSet]
    made_up: MadeUp
    recipes: dict[str, Recipe]  # by stage
    forests: dict[str, Boosting]
    host: str = "https://github.com"
    mirrors: dict[str, str] = msgspec.field(default_factory=dict)  # what to clone in a repository's place

    def __post_init__(self) -> None:
        mined = [name for each in self.sets if each.mine for name in each.mine.repositories]
        if unpinned := set(mined) - self.pins.keys():
            raise ValueError(f"no pin for {', '.join(sorted(unpinned))}")
        if stages := (set(RANKER_STAGES) - self.recipes.keys()) | (set(FORESTS) - self.forests.keys()):
            raise ValueError(f"no recipe for {', '.join(sorted(stages))}")

    def url(self, repository: str) -> str:
        """Return the address that a repository is cloned from."""
        return f"{self.host}/{self.mirrors.get(repository, repository)}"


def read_manifest(path: Path) -> Manifest:
    """Read and check a manifest in TOML."""
    try:
        return msgspec.toml.decode(path.read_bytes(), type=Manifest)
    except msgspec.DecodeError as error:
        raise CtxrouteError(f"{path}: {error}") from error
