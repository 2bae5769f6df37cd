"""Fitting boosted trees with LightGBM, and laying them out as the daemon walks them."""

import io
import zipfile
from pathlib import Path

import lightgbm
import numpy as np

from ctxroute.errors import CtxrouteError
from ctxrouted.rank.trees import Forests, Trees
from fitting.bets import Rows
from fitting.manifest import Boosting

# More of these never makes a file less likely. Saying so keeps the order that the networks found.
RISING = (
    "match_log_share",
    "request_log_share",
    "answer_log_share",
    "pattern_log_share",
    "topic",
    "popularity",
    "earlier",
)


def fit_trees(examples: list[Rows], label: str, recipe: Boosting) -> Trees:
    own = [each for each in examples if label in each.labels]
    if not own:
        raise CtxrouteError(
            f"too few turns to hold any out for the {label} trees; they need some from two repositories"
        )
    weights = [each.weights * recipe.weights.get(each.source, recipe.other_weight) for each in own]
    data = lightgbm.Dataset(
        np.concatenate([each.rows for each in own]),
        np.concatenate([each.labels[label] for each in own]),
        weight=np.concatenate(weights),
    )
    options = {
        "objective": "cross_entropy",
        "learning_rate": recipe.rate,
        "num_leaves": recipe.leaves,
        "max_depth": recipe.depth,
        "min_data_in_leaf": recipe.min_rows,
        "lambda_l2": 20,
        "feature_fraction": 0.4,
        "monotone_constraints": [int(name in RISING) for name in own[0].names],
        "max_bin": 63,
        "use_missing": False,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "verbose": -1,
    }
    return _laid_out(lightgbm.train(options, data, recipe.trees).dump_model()["tree_info"], own[0].names, recipe.depth)


def write_forests(path: Path, forests: Forests) -> None:
    """Write the file that `load_forests` reads. Its bytes depend on the trees alone."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, trees in forests.items():
            for part, values in vars(trees).items():
                content = io.BytesIO()
                np.save(
                    content,
                    np.asarray(values, np.int32) if part in ("roots", "feature", "left") else np.asarray(values),
                )
                archive.writestr(zipfile.ZipInfo(f"{name}.{part}.npy"), content.getvalue(), zipfile.ZIP_DEFLATED)


def _laid_out(trees: list[dict], names: tuple[str, ...], depth: int) -> Trees:
    nodes = [tree["tree_structure"] for tree in trees]
    rows = []
    for number, node in enumerate(nodes):  # the list grows as it is read, so that two children are neighbours
        if "leaf_value" in node:
            rows.append((0, np.inf, number, node["leaf_value"]))
        else:
            rows.append((node["split_feature"], node["threshold"], len(nodes), node["internal_value"]))
            nodes += [node["left_child"], node["right_child"]]
    feature, threshold, left, value = map(np.array, zip(*rows, strict=True))
    return Trees(
        names, np.arange(len(trees)), feature, threshold.astype(np.float32), left, value.astype(np.float32), depth
    )
