"""Issue-adjusted ideal points: on a bill with shares θ, a voter stands at x + z · θ. z has a Laplace prior."""

import numpy as np

from modeling.families.ideal_point.ballots import Ballots
from modeling.kernels.lanes import LANES
from modeling.kernels.rows import add, dot
from modeling.kernels.runtime import cores, in_ranges, kernel

PENALTY = 2.0  # λ, on |z|
VOTERS_PER_TASK, MOST_STEPS, PASSES, TOLERANCE = 32, 30, 4, 0.02


def departures(
    ballots: Ballots, positions: np.ndarray, bills: np.ndarray, shares: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """With the bills held fixed: x again, z, and the log likelihood that would be lost by setting each z to 0."""
    features = (np.c_[np.ones(len(bills), np.float32), shares] * bills[:, :1]).astype(np.float32)
    values, evidence = np.zeros((2, ballots.voters, features.shape[1]), np.float32)
    values[:, 0] = positions
    arguments = ballots.starts, ballots.bill, ballots.yes, features, bills[:, 1].copy(), values, evidence
    with cores() as spread:
        in_ranges(spread, _fit, ballots.voters, VOTERS_PER_TASK, *arguments)
    return values[:, 0].astype(np.float64), values[:, 1:].copy(), evidence[:, 1:].copy()


@kernel
def _fit(
    first: int,
    end: int,
    starts: np.ndarray,
    bill: np.ndarray,
    yes: np.ndarray,
    features: np.ndarray,
    popularity: np.ndarray,
    values: np.ndarray,
    evidence: np.ndarray,
) -> None:
    """A logistic lasso for each voter. Signs are turned so that every margin is the log odds of the vote as cast."""
    size = features.shape[1]
    for voter in range(first, end):
        votes = starts[voter + 1] - starts[voter]
        width = -(-votes // LANES) * LANES
        design, margins = np.zeros((size, width), np.float32), np.zeros(width, np.float32)
        for vote in range(votes):
            own, sign = bill[starts[voter] + vote], 2 * yes[starts[voter] + vote] - 1
            margins[vote] = sign * (popularity[own] + features[own, 0] * values[voter, 0])
            for column in range(size):
                design[column, vote] = sign * features[own, column]
        for _ in range(MOST_STEPS):
            if _step(design, margins, values[voter]) < TOLERANCE:
                break
        for column in range(1, size):
            for vote in range(votes * (values[voter, column] != 0)):
                without = margins[vote] - values[voter, column] * design[column, vote]
                evidence[voter, column] += np.log(
                    (1 + np.exp(-np.float64(without))) / (1 + np.exp(-np.float64(margins[vote])))
                )


@kernel
def _step(design: np.ndarray, margins: np.ndarray, values: np.ndarray) -> float:
    """A damped Newton step, solved by coordinate descent. Returns the most that the whole step would move a margin."""
    size, width = design.shape
    surprises, weights, moves = np.empty(width, np.float32), np.empty(width, np.float32), np.zeros(width, np.float32)
    for vote in range(width):
        surprises[vote] = 1 / (1 + np.exp(margins[vote]))
        weights[vote] = surprises[vote] * (1 - surprises[vote])
    weighted, proposed = np.empty((size, width), np.float32), values.copy()
    for column in range(size):
        for vote in range(width):
            weighted[column, vote] = design[column, vote] * weights[vote]
    for _ in range(PASSES):
        for column in range(size):
            at = column * width
            curvature = dot(weighted[column], design, at, width)
            pull = dot(surprises, design, at, width) + curvature * proposed[column]
            shrunk = (
                np.sign(pull) * max(abs(pull) - PENALTY, 0) / (curvature + 1e-6) if column else pull / (curvature + 1)
            )
            change = np.float32(shrunk - proposed[column])
            if change != 0:
                add(surprises, -change, weighted, at, width)
                add(moves, change, design, at, width)
                proposed[column] = shrunk
    reach = 0.0
    for vote in range(width):
        reach = max(reach, abs(moves[vote]))
    part = np.float32(np.log1p(reach + 1e-12) / (reach + 1e-12))
    add(margins, part, moves, 0, width)
    for column in range(size):
        values[column] += part * (proposed[column] - values[column])
    return reach
