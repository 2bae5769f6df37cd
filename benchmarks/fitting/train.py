"""Fitting one network by gradient descent."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ctxrouted.arrays import Bools, Floats, labels, ranges
from ctxrouted.rank.network import Network, sigmoid


@dataclass(frozen=True)
class Example:
    """Some rows of features, and which of them are right."""

    repository: str
    weight: float
    names: tuple[str, ...]
    rows: Floats
    right: Bools
    offsets: Floats | float = 0.0  # added to the scores: the log of how many rows a sampled row stands for


@dataclass(frozen=True)
class Recipe:
    choose_one: bool  # a softmax over each example's rows; otherwise each row is a yes or a no
    units: int
    members: int  # networks fitted from different starts, then averaged into one
    steps: int
    decay: float  # pulls the hidden layer towards zero, and so the network towards its linear part
    batch: int = 64


def fit(examples: list[Example], recipe: Recipe, without: frozenset[str] = frozenset()) -> Network:
    kept = [index for index, name in enumerate(examples[0].names) if name not in without]
    rows = np.concatenate([example.rows[:, kept] for example in examples]).astype(np.float32)
    mean, scale = rows.mean(axis=0), np.maximum(rows.std(axis=0), 0.15)  # the floor keeps rare features in check
    rows -= mean
    rows /= scale
    members = [_descend(examples, rows, recipe, np.random.default_rng(seed)) for seed in range(recipe.members)]
    first = np.vstack([np.mean([m[0][:1] for m in members], axis=0), *(m[0][1:] for m in members)]) / scale
    biases = np.hstack([np.mean([m[1][:1] for m in members], axis=0), *(m[1][1:] for m in members)]) - first @ mean
    second = np.hstack([member[2] for member in members]) / recipe.members
    names = tuple(examples[0].names[index] for index in kept)
    return Network(names, *(values.astype(np.float32) for values in (first, biases, second)))


def write_weights(path: Path, weights: dict) -> None:
    """As JSON with each list of numbers on one line."""
    path.write_text(
        re.sub(r"\[[^\]]*\]", lambda numbers: "".join(numbers[0].split()), json.dumps(weights, indent=1)) + "\n"
    )


def _descend(examples: list[Example], rows: Floats, recipe: Recipe, chance: np.random.Generator) -> list[Floats]:
    sizes = np.array([len(example.right) for example in examples])
    starts, right = sizes.cumsum() - sizes, np.concatenate([example.right for example in examples])
    offsets = np.concatenate([np.broadcast_to(example.offsets, len(example.right)) for example in examples])
    weights = np.array([example.weight for example in examples])
    first = chance.normal(0, rows.shape[1] ** -0.5, (1 + recipe.units, rows.shape[1]))
    first[0] = 0
    parameters = [
        a.astype(np.float32) for a in (first, np.zeros(1 + recipe.units), chance.normal(0, 0.1, recipe.units))
    ]
    means, squares = ([np.zeros_like(p) for p in parameters] for _ in range(2))
    batches = chance.choice(len(examples), (recipe.steps, recipe.batch), p=weights / weights.sum())
    for step, batch in enumerate(batches, 1):
        at = ranges(starts[batch], sizes[batch])
        gradients = _gradients(parameters, rows[at], right[at], offsets[at], sizes[batch], recipe)
        rate = 0.02 * (1 - step / recipe.steps) + 1e-4
        for parameter, gradient, mean, square in zip(parameters, gradients, means, squares, strict=True):  # Adam
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            parameter -= rate * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    return parameters


def _gradients(
    parameters: list[Floats], rows: Floats, right: Bools, offsets: Floats, sizes: Floats, recipe: Recipe
) -> list[Floats]:
    first, biases, second = parameters
    inner = rows @ first.T + biases
    hidden = np.maximum(inner[:, 1:], 0)
    scores = inner[:, 0] + hidden @ second + offsets
    example, starts = labels(sizes), sizes.cumsum() - sizes
    if recipe.choose_one:  # the loss is minus the log of the probability of all the right rows together
        odds = np.exp((scores - np.maximum.reduceat(scores, starts)[example]).clip(-50))
        error = odds / np.add.reduceat(odds, starts)[example]
        error -= odds * right / np.add.reduceat(odds * right, starts)[example]
    else:
        error = (sigmoid(scores) - right) / sizes[example]
    error = (error / len(sizes)).astype(np.float32)
    back = np.column_stack([error, error[:, None] * second * (hidden > 0)])
    pull = np.array([0.1, *[1] * recipe.units], np.float32)[:, None] * recipe.decay
    return [back.T @ rows + pull * first, back.sum(axis=0), error @ hidden + recipe.decay * second]
