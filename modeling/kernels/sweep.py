"""The sampler's inner loop: draw a new topic for each token of one tile.

Tokens go in batches of up to LANES, one stage at a time, so that the processor always has independent work and no
branch depends on a draw. The weights of a batch are kept as `partial[block, token, lane]`: the sum of the token's
weights for topics `lane`, `lane + LANES` and so on, over the first `block` of them.

A token's column (its lane) is not drawn afresh, which would often repeat it. The columns lie round a circle, each as
long as its probability. The token takes a random point of its own, and moves about half way round (the shifted tower of
Suwa 2022). A turn keeps a uniform point uniform, so the chain has the same posterior, and finds it in half the sweeps.
"""

import numpy as np

from modeling.kernels.lanes import (
    LANES,
    add_to,
    at_most,
    gather,
    larger,
    load,
    repeat,
    reserve,
    smaller,
    store,
    transpose,
    uniform,
)
from modeling.kernels.runtime import kernel, unsigned

SQUARE = LANES * LANES
ROW_STARTS = np.arange(0, SQUARE, LANES, dtype=np.float32)
FEWEST_BATCHES = 64  # A batch is out of the counts while it is drawn, so it must be a small part of its tile.
SPARE_SQUARES = 3  # Of `partial`, beside one for each block: zeros before them, then the columns and the draws.
DOCUMENT, WORD, NEXT_DOCUMENT, NEXT_WORD = range(0, 4 * LANES, LANES)  # In `rows`: where each token's rows begin.


@kernel
def resample(
    first: int,
    end: int,
    seed: int,
    average: bool,
    scatter: float,
    tables: tuple[np.ndarray, ...],
    topic_scale: np.ndarray,
    changes: np.ndarray,
    partial: np.ndarray,
) -> float:
    """Draw each token's topic in proportion to (document count + prior) × (word count + prior) × `topic_scale`.

    Tables are flat, with rows as wide as `topic_scale`. A prior of one row serves every document or word. Unless it is
    empty, `tilt` is one more factor, by document. To `average`, the two `sums` receive each token's whole distribution.
    `changes` receives each topic's gain in tokens. `scatter` is how much of the circle a turn may end in: with 1, a
    draw does not depend on the token's last topic. Returns the sum of the log normalisers.
    """
    documents, words, assigned, doc_counts, word_counts, doc_prior, word_prior, tilt, doc_sums, word_sums = tables
    width = len(topic_scale)
    batch_size = max(1, min(LANES, (end - first) // FEWEST_BATCHES))
    log_total, drawn, rows = 0.0, partial[-1], np.empty(4 * LANES, np.int64)
    for batch in range(first, end, batch_size):
        size = min(batch_size, end - batch)
        for slot in range(size):
            token, ahead = unsigned(batch + slot), unsigned(min(batch + slot + LANES, end - 1))
            document, word, topic = documents[token] * width, words[token] * width, unsigned(assigned[token])
            doc_counts[unsigned(document) + topic] -= 1
            word_counts[unsigned(word) + topic] -= 1
            changes[topic] -= 1
            drawn[slot] = np.int32(topic % unsigned(LANES))
            rows[DOCUMENT + slot], rows[NEXT_DOCUMENT + slot] = document, documents[ahead] * width
            rows[WORD + slot], rows[NEXT_WORD + slot] = word, words[ahead] * width

        _weigh(size, rows, doc_counts, word_counts, doc_prior, word_prior, tilt, topic_scale, partial)
        _draw(seed + 3 * LANES * batch, scatter, width // LANES, partial, drawn)

        product = 1.0
        for slot in range(size):
            topic = unsigned(np.int32(drawn[slot]))
            doc_counts[unsigned(rows[DOCUMENT + slot]) + topic] += 1
            word_counts[unsigned(rows[WORD + slot]) + topic] += 1
            changes[topic] += 1
            assigned[unsigned(batch + slot)] = topic
            product *= drawn[LANES + slot]
        log_total += np.log(product)
        if average:
            _add_chances(size, rows, width // LANES, partial, drawn, doc_sums, word_sums)
    return log_total


@kernel
def _weigh(
    size: int,
    rows: np.ndarray,
    doc_counts: np.ndarray,
    word_counts: np.ndarray,
    doc_prior: np.ndarray,
    word_prior: np.ndarray,
    tilt: np.ndarray,
    topic_scale: np.ndarray,
    partial: np.ndarray,
) -> None:
    """Fill `partial`, and ask for the counts that the next batch will need."""
    width = len(topic_scale)
    own_doc_prior, own_word_prior = len(doc_prior) > width, len(word_prior) > width
    plain = not (own_doc_prior or own_word_prior or len(tilt))  # The compiler makes a quicker loop for this case.
    beta = load(word_prior, 0)
    for slot in range(size):
        document, word, sums = rows[DOCUMENT + slot], rows[WORD + slot], repeat(0)
        next_document, next_word = rows[NEXT_DOCUMENT + slot], rows[NEXT_WORD + slot]
        for at in range(0, width, LANES):
            reserve(doc_counts, next_document + at)
            reserve(word_counts, next_word + at)
            in_document, of_word = load(doc_counts, document + at), load(word_counts, word + at)
            if plain:
                weights = (in_document + load(doc_prior, at)) * (of_word + beta)
            else:
                in_document = in_document + load(doc_prior, document * own_doc_prior + at)
                if len(tilt):
                    in_document = in_document * load(tilt, document + at)
                weights = in_document * (of_word + load(word_prior, word * own_word_prior + at))
            sums = sums + weights * load(topic_scale, at)
            store(partial, SQUARE + (at + slot) * LANES, sums)


@kernel
def _draw(counter: int, scatter: float, blocks: int, partial: np.ndarray, drawn: np.ndarray) -> None:
    """Here each lane is a token. A turn picks its column of topics, and a draw bisects that column.

    `drawn` comes with the tokens' present columns, and leaves with their new topics and then their total weights.
    """
    columns = (blocks + 1) * SQUARE
    totals, target, place = repeat(0), repeat(0), load(drawn, 0) + uniform(counter + 2 * LANES)
    transpose(partial, blocks * SQUARE, partial, columns)
    for lane in range(LANES):
        weights = load(partial, columns + lane * LANES)
        totals = totals + weights
        target = target + weights * smaller(larger(place - repeat(lane), repeat(0)), repeat(1))
    target = target + totals * (repeat(0.5 - scatter / 2) + repeat(scatter) * uniform(counter))
    target, running, column = target - totals * at_most(totals, target), repeat(0), repeat(0)
    for lane in range(LANES - 1):
        running = running + load(partial, columns + lane * LANES)
        column = column + at_most(running, target)

    top, passed, span = load(ROW_STARTS, 0) + column, repeat(0), blocks
    target = gather(partial, top + repeat(blocks * SQUARE)) * uniform(counter + LANES)
    while span > 1:
        half = repeat(span // 2)
        passed = passed + half * at_most(gather(partial, top + (passed + half) * repeat(SQUARE)), target)
        span -= span // 2
    store(drawn, 0, passed * repeat(LANES) + column)
    store(drawn, LANES, totals)


@kernel
def _add_chances(
    size: int,
    rows: np.ndarray,
    blocks: int,
    partial: np.ndarray,
    drawn: np.ndarray,
    doc_sums: np.ndarray,
    word_sums: np.ndarray,
) -> None:
    for slot in range(size):
        document, word, ahead = rows[DOCUMENT + slot], rows[WORD + slot], rows[NEXT_WORD + slot]
        before, scale = repeat(0), repeat(np.float32(1) / drawn[LANES + slot])
        for block in range(blocks):
            sums = load(partial, (block + 1) * SQUARE + slot * LANES)
            chances, before = (sums - before) * scale, sums
            reserve(word_sums, ahead + block * LANES)
            add_to(doc_sums, document + block * LANES, chances)
            add_to(word_sums, word + block * LANES, chances)
