import networkx
import numpy as np
import pytest

from ctxrouted.index.graph import DAMPING, Edges
from support.shop import SHOP


@pytest.mark.parametrize("seed", range(5))
def test_pagerank_agrees_with_networkx(seed):
    chance = np.random.default_rng(seed)
    sources, targets, weights = chance.integers(0, 30, 90), chance.integers(0, 40, 90), chance.random(90)
    seeds = chance.random(40) * (chance.random(40) < 0.3)
    graph = networkx.MultiDiGraph()
    graph.add_nodes_from(range(40))
    graph.add_weighted_edges_from(zip(sources.tolist(), targets.tolist(), weights.tolist(), strict=True))
    expected = networkx.pagerank(graph, DAMPING, dict(enumerate(seeds)), tol=1e-10, max_iter=1000)
    actual = Edges.build(sources, targets, weights, 40).pagerank(seeds)
    assert actual == pytest.approx([expected[node] for node in range(40)], abs=1e-6)


def test_edges_come_from_imports_and_from_names(sandbox, harness):
    go = {"a.go": "package p\nfunc Run() { helper() }\n", "b.go": "package p\nfunc helper() {}\n", "c.py": "helper()\n"}
    snapshot = harness.index(sandbox.repository(SHOP | go)).builder.snapshot

    def uses(path):
        mass = np.eye(len(snapshot.files))[snapshot.slots[path]]
        return [snapshot.at(slot).path for slot in snapshot.graph.uses.step(mass).nonzero()[0]]

    assert uses("shop/cart.py") == ["shop/pricing.py"]
    assert uses("a.go") == ["b.go"]
    assert uses("c.py") == []
