"""Drop the words too rare or too common to tell topics apart, and keep an account of all that was dropped."""

from dataclasses import dataclass

import numpy as np

from modeling.text.preparation import Preparation

LISTED, RARE, COMMON, SURPLUS = "listed", "rare", "common", "surplus"
EXAMPLES = 500
MOST_WORDS = 50_000
COMMON_SHARE = 0.5
# Adaptive thresholds give way before they take more than these shares of the words in the text.
RARE_BUDGET, COMMON_BUDGET = 0.3, 0.1
# With fewer documents or distinct words than these, being in most documents is no sign of an empty word.
FEW_DOCUMENTS, FEW_WORDS = 20, 1000


@dataclass(frozen=True)
class Dropped:
    """The words that were dropped for one reason."""

    words: int
    occurrences: int
    examples: dict[str, int]  # The most frequent, with their occurrences.

    @classmethod
    def of(cls, names: list[str], occurrences: np.ndarray, chosen: np.ndarray) -> "Dropped":
        found = np.flatnonzero(chosen & (occurrences > 0))
        top = found[np.argsort(-occurrences[found], kind="stable")[:EXAMPLES]]
        return cls(len(found), int(occurrences[found].sum()), {names[at]: int(occurrences[at]) for at in top})


@dataclass(frozen=True)
class Thresholds:
    min_documents: int
    max_share: float
    max_words: int


@dataclass(frozen=True)
class Account:
    """What preparing a corpus did."""

    preparation: Preparation  # As asked for.
    thresholds: Thresholds  # As applied.
    languages: list[str]  # Those whose stop words were dropped, the main one first.
    dropped: dict[str, Dropped]  # By reason.
    unmatched: list[str]  # The entries of the editor's lists that met nothing in the texts.


def thresholds(asked: Preparation, spread: np.ndarray, occurrences: np.ndarray, documents: int) -> Thresholds:
    """Fill in what was left open. `spread` is the number of documents that each word is in."""
    total = occurrences.sum()
    fewest = next(n for limit, n in ((20, 1), (2000, 2), (10_000, 3), (200_000, 5), (np.inf, 10)) if documents < limit)
    while fewest > 1 and occurrences[spread < fewest].sum() > RARE_BUDGET * total:
        fewest -= 1
    share = 1.0
    if documents >= FEW_DOCUMENTS and len(spread) >= FEW_WORDS:
        order = np.argsort(-spread, kind="stable")
        first_spared = order[np.searchsorted(occurrences[order].cumsum(), COMMON_BUDGET * total, "right")]
        share = max(COMMON_SHARE, -(-100 * int(spread[first_spared]) // documents) / 100)
    return Thresholds(asked.min_documents or fewest, asked.max_share or share, asked.max_words or MOST_WORDS)


def lenient_thresholds(asked: Preparation, words: int) -> Thresholds:
    """For a vocabulary that its owner has already chosen: whatever was left open drops nothing."""
    return Thresholds(asked.min_documents or 1, asked.max_share or 1, asked.max_words or max(words, MOST_WORDS))


def prune(
    limits: Thresholds, spread: np.ndarray, documents: int, listed: np.ndarray, wanted: np.ndarray
) -> dict[str, np.ndarray]:
    """For each reason, the words that it drops. No word has two reasons."""
    open_to_pruning = ~listed & ~wanted
    rare = open_to_pruning & (spread < limits.min_documents)
    common = open_to_pruning & ~rare & (spread / max(documents, 1) > limits.max_share)
    left = np.flatnonzero(open_to_pruning & ~rare & ~common)
    surplus = np.zeros(len(spread), bool)
    surplus[left[np.argsort(-spread[left], kind="stable")[max(0, limits.max_words - wanted.sum()) :]]] = True
    return {LISTED: listed, RARE: rare, COMMON: common, SURPLUS: surplus}
