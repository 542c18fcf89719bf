"""A normal approximation to the posterior of a document's log shares, η: its mode, and the curvature there.

Adding one number to all of η changes no share. So η is kept centred, and `precision` is the pseudo-inverse of a
covariance whose rows sum to zero. Tables have rows of whole vectors, with zeros past the last topic.
"""

import numpy as np

from modeling.kernels.lanes import LANES, add_to, load, repeat, store, total
from modeling.kernels.rows import add, dot
from modeling.kernels.runtime import kernel

LONGEST_STEP = np.float32(2)
LEAVING_OUT_STEPS = 3


@kernel
def find_modes(
    first: int,
    end: int,
    starts: np.ndarray,
    words: np.ndarray,
    counts: np.ndarray,
    word_topic: np.ndarray,
    mean: np.ndarray,
    precision: np.ndarray,
    steps: int,
    tolerance: float,
    modes: np.ndarray,
) -> float:
    """Improve these rows of `modes`. Returns the log joint density, less its constant, before the last step.

    A step shares the words among the topics, then makes a damped Newton move in each topic's log share in turn. A
    document is done after `steps`, or once none of those moves is over `tolerance`.
    """
    topics, width = precision.shape
    scratch, density = np.zeros((3, width), np.float32), 0.0
    shares, gains, pull = scratch[0], scratch[1], scratch[2]
    for document in range(first, end):
        mode, length, likelihood = modes[document], np.float32(0), 0.0
        for cell in range(starts[document], starts[document + 1]):
            length += np.float32(counts[cell])
        if length == 0:
            continue
        pull[:] = 0  # The prior's: the precision times the distance from the mean.
        for topic in range(topics):
            add(pull, mode[topic] - mean[topic], precision, topic * width, width)
        for _ in range(steps):
            _softmax(mode, shares)
            gains[:], likelihood, product = 0, 0.0, 1.0
            for cell in range(starts[document], starts[document + 1]):
                chance = dot(shares, word_topic, words[cell] * width, width)
                add(gains, np.float32(counts[cell]) / chance, word_topic, words[cell] * width, width)
                if counts[cell] == 1 and product > 1e-250:  # Spares most of the logarithms.
                    product *= chance
                else:
                    likelihood += np.log(product) + counts[cell] * np.log(chance)
                    product = 1.0
            likelihood += np.log(product)
            for topic in range(topics):
                likelihood -= 0.5 * pull[topic] * (mode[topic] - mean[topic])
            longest = np.float32(0)
            for topic in range(topics):
                used, expected = shares[topic] * gains[topic], shares[topic] * length
                curvature = precision[topic, topic] + np.float32(0.5) * (expected + max(used, expected))
                move = min(max((used - expected - pull[topic]) / curvature, -LONGEST_STEP), LONGEST_STEP)
                mode[topic] += move
                add(pull, move, precision, topic * width, width)
                longest = max(longest, abs(move))
            if longest <= tolerance:
                break
        centre = mode.sum() / np.float32(topics)
        for topic in range(topics):
            mode[topic] -= centre
        density += likelihood
    return density


@kernel
def count_words(
    first_word: int,
    end_word: int,
    starts: np.ndarray,
    words: np.ndarray,
    counts: np.ndarray,
    word_topic: np.ndarray,
    one_token: np.ndarray,
    lengths: np.ndarray,
    precision: np.ndarray,
    modes: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Add to these rows of `sums` each word's expected count in each topic.

    A token must not vouch for itself, or rare words stick where they are. `one_token` is what one adds to a word's
    probability φ in each topic. It also adds to its document's log share, by 1 over the curvature there. With its own
    part r left out of both, r = θ (φ − r × (one_token + φ / curvature)) / Z to first order. That is solved for r, and
    Z, which makes the parts total 1, is found by iteration.
    """
    width = word_topic.shape[1]
    shares, parts, give = np.zeros(width, np.float32), np.zeros(width, np.float32), np.zeros(width, np.float32)
    for document in range(len(modes)):
        _softmax(modes[document], shares)
        for topic in range(len(precision)):
            give[topic] = 1 / (precision[topic, topic] + lengths[document] * shares[topic])
        for cell in range(starts[document], starts[document + 1]):
            if not first_word <= words[cell] < end_word:
                continue
            row, chance, mass = words[cell] * width, dot(shares, word_topic, words[cell] * width, width), np.float32(1)
            for _ in range(LEAVING_OUT_STEPS):
                chance, masses = chance * mass, repeat(0)
                for at in range(0, width, LANES):
                    share, weight = load(shares, at), load(word_topic, row + at)
                    part = share * weight / (repeat(chance) + share * (load(one_token, at) + weight * load(give, at)))
                    store(parts, at, part)
                    masses = masses + part
                mass = total(masses)
            for at in range(0, width, LANES):
                add_to(sums, row + at, load(parts, at) * repeat(np.float32(counts[cell]) / mass))


@kernel
def add_covariances(
    rows: np.ndarray, lengths: np.ndarray, modes: np.ndarray, precision: np.ndarray, sums: np.ndarray
) -> float:
    """Add these documents' posterior covariances, not yet centred, to `sums`. Returns their log determinants' sum.

    The curvature is precision + N (diag θ − θθᵀ), which has no inverse. Without its last term it has one, and
    centring that gives the pseudo-inverse that is wanted.
    """
    topics, width = precision.shape
    shares, matrix, logs = np.zeros(width, np.float32), np.zeros((topics, width), np.float32), 0.0
    for document in rows:
        _softmax(modes[document], shares)
        for topic in range(topics):
            for at in range(topic * width, (topic + 1) * width, LANES):
                store(matrix, at, load(precision, at))
            matrix[topic, topic] += lengths[document] * shares[topic]
        logs -= _invert(matrix, shares) + np.log(topics / lengths[document])
        for at in range(0, matrix.size, LANES):
            add_to(sums, at, load(matrix, at))
    return logs


@kernel
def _invert(matrix: np.ndarray, pivot_row: np.ndarray) -> float:
    """Gauss-Jordan elimination in place, for a positive definite matrix. Returns its log determinant."""
    topics, width = matrix.shape
    log_determinant = 0.0
    for pivot in range(topics):
        scale = np.float32(1) / matrix[pivot, pivot]
        log_determinant -= np.log(scale)
        for at in range(0, width, LANES):
            store(pivot_row, at, load(matrix, pivot * width + at) * repeat(scale))
        for row in range(topics):
            factor = matrix[row, pivot]
            for at in range(0, width, LANES):
                add_to(matrix, row * width + at, load(pivot_row, at) * repeat(-factor))
            matrix[row, pivot] = -factor * scale
        for at in range(0, width, LANES):
            store(matrix, pivot * width + at, load(pivot_row, at))
        matrix[pivot, pivot] = scale
    return log_determinant


@kernel
def _softmax(mode: np.ndarray, shares: np.ndarray) -> None:
    mass = np.float32(0)
    for topic in range(len(mode)):
        shares[topic] = np.exp(mode[topic])
        mass += shares[topic]
    for at in range(0, len(shares), LANES):
        store(shares, at, load(shares, at) * repeat(np.float32(1) / mass))
