"""Flat maps of topics and documents, by exact t-SNE (van der Maaten and Hinton 2008) on Hellinger distances."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from modeling.analysis import TINY
from modeling.analysis.similarity import pairwise
from modeling.kernels.elementary import exp
from modeling.kernels.lanes import LANES, add_to, at_most, load, padded, repeat, store, total
from modeling.kernels.runtime import aligned_zeros, kernel

STEPS, BISECTIONS = 300, 12
EXAGGERATION = 2.0  # Of the early pull. Much more shrinks a few dozen points to one, and their order is lost.
NEGLIGIBLE = 12.0  # A neighbour whose weight is this many nats below the nearest's has none.
FAR = 1e8  # Where the points that only pad a row lie, too far off to push or pull.
MOST_COLUMNS = 16


def embed(distributions: np.ndarray, perplexity: float) -> np.ndarray:
    """Finite coordinates in the unit square, (rows, 2), however alike the rows are. The same every time."""
    count = len(distributions)
    squared, affinities = (aligned_zeros((count, padded(count)), np.float32) for _ in range(2))
    np.square(pairwise(distributions), out=squared[:, :count])
    squared[:, count:] = squared[np.diag_indices(count)] = FAR
    squared -= squared.min(1, keepdims=True)
    _affinities(squared, np.log(max(1.5, min(perplexity, (count - 1) / 3))), affinities)
    np.add(affinities[:, :count], affinities[:, :count].T, out=squared[:, :count])
    np.divide(squared[:, :count], 2 * count, out=affinities[:, :count])
    places = aligned_zeros((2, padded(count)), np.float32)
    places[:, :count], places[:, count:] = np.random.default_rng(0).normal(0, 1e-2, (2, count)), FAR
    if count > 1:
        _descend(places, np.zeros_like(places), aligned_zeros((4, padded(count)), np.float32), affinities)
    places = places[:, :count]
    places -= places.mean(1, keepdims=True)
    places = np.linalg.eigh(places @ places.T)[1].T[::-1] @ places  # The long way runs across.
    places -= places.min(1, keepdims=True)
    return (places / np.maximum(places.max(1, keepdims=True), 1e-12)).T


def cells(places: np.ndarray) -> np.ndarray:
    """Move each place to a cell of its own, (column, row), in a brick pattern, so that no two labels can collide."""
    room = 1.45 * len(places)  # Spare cells let clusters stand apart.
    columns = int(np.clip(np.ceil(np.sqrt(room)), 2, MOST_COLUMNS))
    rows = int(np.ceil(room / columns))
    if rows > columns:
        places = places[:, ::-1]
    row, column = np.divmod(np.arange(rows * columns), columns)
    grid = np.c_[column + row % 2 / 2, row]
    costs = np.square(places[:, None] * grid.max(0) - grid).sum(2)
    # Whole numbers above zero suit this solver, which is far quicker to import than that of scipy.optimize.
    chosen = grid[min_weight_full_bipartite_matching(sparse.csr_array(np.rint(1000 * costs) + 1))[1]]
    return chosen - chosen.min(0)


@kernel
def _affinities(squared: np.ndarray, entropy: float, result: np.ndarray) -> None:
    """Each point's Gaussian neighbourhood, with its width set by bisection to give this entropy."""
    count, width = squared.shape
    for point in range(count):
        row = range(point * width, (point + 1) * width, LANES)
        low, high, mass = -2.0, 12.0, 1.0
        for _ in range(BISECTIONS):
            precision, masses, moments = repeat(np.exp((low + high) / 2)), repeat(0), repeat(0)
            for at in row:
                energy = precision * load(squared, at)
                weight = exp(repeat(0) - energy) * at_most(energy, repeat(NEGLIGIBLE))
                masses, moments = masses + weight, moments + weight * energy
                store(result, at, weight)
            mass = total(masses) + TINY
            if np.log(mass) + total(moments) / mass > entropy:
                low = (low + high) / 2
            else:
                high = (low + high) / 2
        for at in row:
            store(result, at, load(result, at) / repeat(mass))


@kernel
def _descend(places: np.ndarray, velocity: np.ndarray, forces: np.ndarray, affinities: np.ndarray) -> None:
    count = len(affinities)
    for step in range(STEPS):
        exaggeration, momentum = (EXAGGERATION, 0.5) if step < STEPS // 4 else (1.0, 0.9)
        nearness = _forces(places, affinities, forces)
        for axis in range(2):
            for point in range(count):
                gradient = exaggeration * forces[axis, point] - forces[axis + 2, point] / nearness
                velocity[axis, point] = momentum * velocity[axis, point] - count / exaggeration * gradient
                places[axis, point] += velocity[axis, point]


@kernel
def _forces(places: np.ndarray, affinities: np.ndarray, forces: np.ndarray) -> float:
    """Set each point's pull and push, across and down. Returns the sum of the nearness of all pairs."""
    (count, width), summed = affinities.shape, 0.0
    for at in range(0, forces.size, LANES):
        store(forces, at, repeat(0))
    for point in range(count):
        x, y, own = repeat(places[0, point]), repeat(places[1, point]), point - point % LANES
        pull_x = pull_y = push_x = push_y = nearness = repeat(0)
        for at in range(own, width, LANES):
            across, down = load(places, at) - x, load(places, width + at) - y
            near = repeat(1) / (repeat(1) + across * across + down * down)
            pull, push = load(affinities, point * width + at) * near, near * near
            pull_x, pull_y = pull_x + pull * across, pull_y + pull * down
            push_x, push_y = push_x + push * across, push_y + push * down
            if at == own:  # Pairs within one vector are met from both ends. Others are met once, and serve both.
                nearness = near * repeat(0.5)
                continue
            nearness = nearness + near
            add_to(forces, at, pull * across)
            add_to(forces, width + at, pull * down)
            add_to(forces, 2 * width + at, push * across)
            add_to(forces, 3 * width + at, push * down)
        for row, sums in enumerate((pull_x, pull_y, push_x, push_y)):
            forces[row, point] -= total(sums)
        summed += 2.0 * total(nearness) - 1
    return summed
