from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from modeling.text import phrases, tally


@pytest.mark.parametrize("seed", range(20))
def test_counts_do_not_depend_on_where_the_slabs_end(seed, monkeypatch):
    random = np.random.default_rng(seed)
    monkeypatch.setattr(tally, "SLAB", int(random.integers(1, 30)))
    offsets = np.r_[0, np.cumsum(random.choice([0, 0, 1, 7, 50], seed))]
    tokens = random.integers(9, size=offsets[-1], dtype=np.int32)
    counts = tally.tally(tokens, offsets, 9)
    assert counts.toarray().tolist() == [np.bincount(tokens[a:b], minlength=9).tolist() for a, b in pairwise(offsets)]
    assert counts.has_canonical_format and counts.dtype == counts.indices.dtype == np.int32


@pytest.mark.parametrize("length", [0, 3, 12, 150, 400])
def test_frequent_pairs_are_counted_exactly(length):
    words = np.random.default_rng(length).integers(1, 6, (2, length), dtype=np.int32)
    blocks = [phrases.Block(each, np.ones(length, np.uint8), np.array([length])) for each in words]
    codes, together = phrases._frequent_pairs(blocks, np.ones(6, bool), 10)
    found = {(code >> 35, code & 0xFFFFFFFF): times for code, times in zip(codes, together, strict=True)}
    pairs = Counter(pair for each in words for pair in pairwise(each))
    assert found == {pair: times for pair, times in pairs.items() if times >= 10}
