import random
import unicodedata

import pytest
import tantivy

from browser import search

PARTS = [
    "Tax",
    "e\u0301",
    "É",
    "1850",
    "-",
    "’",
    "_",
    " ",
    "\n",
    "\u00a0",
    "北京",
    "、",
    "हिन्दी",
    "ไทย",
    "Мир",
    "½",
    "…",
]


@pytest.mark.parametrize("seed", range(20))
def test_terms_are_those_that_released_indexes_hold(seed):
    """Those were cut by tantivy itself, with this pattern."""
    pattern = rf"[{search.UNSPACED}]|[[\p{{L}}\p{{M}}\p{{N}}]--[{search.UNSPACED}]]+"
    released = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.regex(pattern))
    released = released.filter(tantivy.Filter.lowercase()).filter(tantivy.Filter.ascii_fold()).build()
    text = "".join(random.Random(seed).choices(PARTS, k=3 * seed))
    assert search.terms(text) == released.analyze(unicodedata.normalize("NFC", text))
