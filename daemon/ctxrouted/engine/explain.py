"""Why a prompt got the files that it got, and why not another."""

import os
from dataclasses import dataclass

from ctxroute.config import keywords
from ctxroute.privacy.visibility import Hidden
from ctxroute.repo.ignore_files import OWN_FILE
from ctxroute.repo.roles import is_noise
from ctxroute.repo.sources import ILLEGIBLE, Reader
from ctxrouted.engine.routing import Routed
from ctxrouted.engine.view import View
from ctxrouted.pack.plan import Tier
from ctxrouted.rank.forecast import MAX_RANKED
from ctxrouted.rank.reasons import Reason

MAX_FILES = 10


@dataclass(frozen=True)
class ExplainedFile:
    path: str
    score: float
    tier: Tier
    reasons: list[Reason]


@dataclass(frozen=True)
class Explanation:
    needs_code: float
    chars: int
    files: list[ExplainedFile]
    verdict: str | None  # on the file that was asked about


def explain(routed: Routed, path: str | None) -> Explanation:
    verdict = path and (_why_absent(routed.view, path) or _why_ranked_so(path, routed))
    files = explained_files(routed, MAX_FILES, path)
    return Explanation(round(routed.ranking.needs_code, 3), len(routed.packed.text), files, verdict)


def explained_files(routed: Routed, count: int, also: str | None = None) -> list[ExplainedFile]:
    """The best `count`, and any other that was sent."""
    tiers = routed.packed.tiers
    files = [
        ranked
        for position, ranked in enumerate(routed.ranking.files)
        if position < count or ranked.file.path in tiers or ranked.file.path == also
    ]
    reasons = routed.ranking.reasons.of([ranked.file.path for ranked in files]) if routed.ranking.reasons else []
    return [
        ExplainedFile(ranked.file.path, round(ranked.probability, 4), tiers.get(ranked.file.path, Tier.COLD), own)
        for ranked, own in zip(files, reasons, strict=True)
    ]


def _why_absent(view: View, path: str) -> str | None:
    """Why the view has no such file, if it has none."""
    if not os.path.normpath(view.root / path).startswith(f"{view.root}/"):
        return Hidden.OUTSIDE
    if not os.path.isfile(view.root / path):
        return "there is no such file"
    if view.file(path):
        return None
    if reason := view.visibility.why_hidden(path):
        return reason
    if path.endswith((keywords.FILE, OWN_FILE)):
        return "it is one of ctxroute's own files"
    if is_noise(path):
        return "its name marks it as a binary, a lock file, a dependency or built output"
    if Reader(view.root).read(path) is None:
        return "it is a link, unreadable, too large, binary, minified or generated"
    return "it is new, or lies in a folder of built output or in a worktree"


def _why_ranked_so(path: str, routed: Routed) -> str:
    if not routed.view.require(path).is_legible:
        return f"only its path and its parts in plain ASCII are ever sent: {ILLEGIBLE}"
    if routed.packed.tiers.get(path) == Tier.HOT:
        return "its code is sent"
    if path in routed.paths:
        return "it is named, without its code"
    slot = routed.view.snapshot.slots[path]
    if any(found.mention.attached and found.slot == slot for found in routed.situation.trail.request.named):
        return "the prompt attaches it with @, so the agent has it already"
    for position, ranked in enumerate(routed.ranking.files, 1):
        if ranked.file.path == path:
            return f"it is number {position}, and at {ranked.probability:.1%} it is not likely enough to earn its room"
    return f"too little connects it with the prompt: it is not among the best {MAX_RANKED} files"
