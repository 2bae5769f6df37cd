"""Questions about the file dependency graph. networkx takes a while to import, so this module loads on first use."""

from itertools import islice
from typing import Any

import networkx
import numpy as np

from ctxroute.errors import CtxrouteError
from ctxrouted.arrays import labels, largest
from ctxrouted.engine.repo_map import centrality
from ctxrouted.engine.view import View


def answer(view: View, question: str, paths: list[str], limit: int) -> dict[str, Any]:
    """`edges` in an answer can be drawn."""
    files = [view.require(path).path for path in paths]
    if question == "rank":
        scores, _ = centrality(view)
        best = ((file, scores[slot]) for slot in largest(scores, len(scores)) if (file := view.at(slot)))
        return {"files": [{"path": file.path, "score": round(float(score), 5)} for file, score in islice(best, limit)]}
    graph = _graph(view)
    match question, files:
        case "stats", []:
            return _stats(graph)
        case "deps", [path]:
            uses, used_by = sorted(graph.successors(path)), sorted(graph.predecessors(path))
            return {"uses": uses, "used_by": used_by, "edges": [*graph.out_edges(path), *graph.in_edges(path)]}
        case "path", [start, end]:
            if not networkx.has_path(graph, start, end):
                raise CtxrouteError(f"{start} does not depend on {end}, directly or through other files")
            steps = networkx.shortest_path(graph, start, end)
            return {"path": steps, "edges": list(networkx.utils.pairwise(steps))}
        case "cycles", []:
            cycles = _cycles(graph, limit)
            return {
                "cycles": cycles,
                "edges": [edge for cycle in cycles for edge in networkx.utils.pairwise(cycle, cyclic=True)],
            }
        case "export", []:
            return {"edges": sorted(graph.edges)}
    raise CtxrouteError(f"the graph cannot answer {question!r} for {len(files)} files")


def _graph(view: View) -> "networkx.DiGraph[str]":
    files, edges = view.files(), view.snapshot.graph.uses
    graph: networkx.DiGraph[str] = networkx.DiGraph()
    graph.add_nodes_from(file.path for file in files.values())
    pairs = zip(labels(np.diff(edges.offsets)).tolist(), edges.targets.tolist(), strict=True)
    graph.add_edges_from(
        (files[source].path, files[target].path) for source, target in pairs if source in files and target in files
    )
    return graph


def _stats(graph: "networkx.DiGraph[str]") -> dict[str, Any]:
    tangles = [len(group) for group in networkx.strongly_connected_components(graph) if len(group) > 1]
    return {
        "files": len(graph),
        "dependencies": graph.number_of_edges(),
        "unconnected_files": networkx.number_of_isolates(graph),
        "tangles": len(tangles),
        "largest_tangle": max(tangles, default=0),
    }


def _cycles(graph: "networkx.DiGraph[str]", limit: int) -> list[list[str]]:
    """One short cycle from each tangle, the largest first. To list all could take for ever."""
    cycles = []
    for group in sorted(networkx.strongly_connected_components(graph), key=lambda group: (-len(group), min(group)))[
        :limit
    ]:
        if len(group) > 1:
            routes = networkx.single_source_shortest_path(graph.subgraph(group), min(group))
            cycles.append(
                min((routes[last] for last in sorted(group.intersection(graph.predecessors(min(group))))), key=len)
            )
    return cycles
