"""After compaction: sending again the code that the conversation was working on."""

from collections import defaultdict
from dataclasses import replace

from ctxroute.config.settings import load_settings
from ctxrouted.engine.context import EventContext
from ctxrouted.engine.routing import audience_of, current
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.memory.activity import Kind
from ctxrouted.pack.budget import Budget
from ctxrouted.pack.packer import pack
from ctxrouted.pack.plan import all_spans
from ctxrouted.rank.ranking import RankedFile, RankedSpan, Ranking

BUDGET_SHARE = 0.6  # compaction has just made room, and this must not take much of it back


def restore(scene: EventContext) -> str:
    snapshot = current(scene.index)
    budget = Budget(int(load_settings(scene.root).budget_tokens * BUDGET_SHARE))
    packed = pack(
        scene.root, working_set(scene, snapshot), budget, audience_of(snapshot, scene.event.place, scene.conversation)
    )
    scene.sent(packed)
    return packed.text


def working_set(scene: EventContext, snapshot: Snapshot) -> Ranking:
    """The files and spans that were read or edited, with their share of the heat in place of a probability."""
    with scene.memory.lock:
        touches = [touch for touch in scene.conversation.touches if touch.kind in (Kind.READ, Kind.EDIT)]
    by_path: defaultdict[str, float] = defaultdict(float)
    by_span: defaultdict[RankedSpan, float] = defaultdict(float)
    for touch in touches:
        if (file := snapshot.file(touch.path)) and not scene.denied.covers(touch.path):
            heat = touch.heat(touches[-1].at) + 1e-9
            spans = [
                s for s in all_spans(file, 0) if not touch.first or (s.start <= touch.last and s.end >= touch.first)
            ]
            by_path[touch.path] += heat
            for span in spans:
                by_span[span] += heat / len(spans)
    total = sum(by_path.values())
    files = (RankedFile(snapshot.at(snapshot.slots[path]), heat / total) for path, heat in by_path.items())
    spans = [replace(span, probability=heat / total) for span, heat in by_span.items()]
    return Ranking(
        tuple(sorted(files, key=lambda ranked: -ranked.probability)),
        tuple(sorted(spans, key=lambda span: -span.probability)),
        needs_code=1,
    )
