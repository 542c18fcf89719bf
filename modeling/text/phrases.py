"""Join words that belong together, scored by normalised pointwise mutual information (Bouma 2009)."""

from dataclasses import dataclass

import numpy as np

from modeling.text.words import UNSPACED, Index

APART, ADJACENT, CONNECTED = 0, 1, 2  # A link of CONNECTED + n means that the language's nth connector stood between.
ROUNDS = 2  # The second joins "natural language" to "processing".
THRESHOLD = 0.5
REQUESTED = 2.0  # Above any real score.
FEWEST, ONE_IN = 10, 100_000  # A phrase occurs at least this often, and at least once in so many words.
TELLING_REPEATS = 100
# What may stand inside a phrase, as in "secretary of the treasury". Stored phrases name these by their position.
CONNECTORS = {
    "ca": ["de", "de la", "del"],
    "en": ["of", "of the"],
    "es": ["de", "de la", "del"],
    "fr": ["de", "de la", "des", "du"],
    "it": ["del", "della", "di"],
    "pt": ["da", "de", "do"],
}


@dataclass(frozen=True)
class Phrase:
    left: str
    link: int
    right: str
    text: str
    score: float


@dataclass(frozen=True, eq=False)
class Block:
    """Some documents' words, without their stop words."""

    words: np.ndarray  # (words,) of int32
    links: np.ndarray  # (words,) of uint8: how each is tied to the one before
    ends: np.ndarray  # (documents,): where each document ends

    @classmethod
    def of(
        cls, stream: np.ndarray, ends: np.ndarray, words: np.ndarray, connectors: list[list[int]]
    ) -> tuple["Block", np.ndarray]:
        """The block, and its words' places in the stream. `words` renumbers the stream, with 0 for what is dropped."""
        places = np.flatnonzero(words > 0)
        gaps = np.diff(places, prepend=-len(stream)) - 1
        links = (gaps == 0).astype(np.uint8)
        for link, connector in enumerate(connectors, CONNECTED):
            found = np.flatnonzero(gaps == len(connector))
            for back, word in enumerate(reversed(connector), 1):
                found = found[stream[places[found] - back] == word]
            links[found] = link
        links[:1] = APART
        return cls(words[places], links, np.searchsorted(places, ends)), places

    def pairs(self, opens: np.ndarray, closes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The place of the second word, and the code, of each linked pair whose words may open and close a phrase."""
        places = np.flatnonzero((self.links[1:] > 0) & opens.take(self.words[:-1]) & closes.take(self.words[1:])) + 1
        return places, _code(self.words[places - 1], self.links[places], self.words[places])


class Joiner:
    """One round of phrases, in an index's numbers."""

    def __init__(self, phrases: list[Phrase], index: Index) -> None:
        rows = [(index[each.left], each.link, index[each.right], index[each.text]) for each in phrases]
        left, link, right, joined = np.array(rows, np.int64).reshape(-1, 4).T
        codes = _code(left, link, right)
        order = np.argsort(codes)
        self.codes, self.joined = codes[order], joined[order]
        self.scores = np.array([each.score for each in phrases])[order]
        self.left, self.right = left, right

    def join(self, block: Block, numbers: int) -> tuple[Block, np.ndarray]:
        """The block with its phrases joined, and which of its words remain. Word numbers lie below `numbers`."""
        opens, closes = np.zeros((2, numbers), bool)
        opens[self.left] = closes[self.right] = True
        places, codes = block.pairs(opens, closes)
        found = np.searchsorted(self.codes, codes).clip(max=len(self.codes) - 1)
        known = self.codes[found] == codes
        places, found = places[known], found[known]
        # Where two phrases claim one word, the stronger has it.
        scores, overlaps, wins = self.scores[found], np.diff(places) == 1, np.ones(len(places), bool)
        wins[1:] &= ~overlaps | (scores[1:] > scores[:-1])
        wins[:-1] &= ~overlaps | (scores[:-1] >= scores[1:])
        places, words, remain = places[wins], block.words.copy(), np.ones(len(block.words), bool)
        words[places - 1], remain[places] = self.joined[found[wins]], False
        return Block(words[remain], block.links[remain], block.ends - np.searchsorted(places, block.ends)), remain


def numbered_connectors(index: Index, language: str) -> list[list[int]]:
    return [[index[word] for word in each.split()] for each in CONNECTORS.get(language, [])]


def find(blocks: list[Block], index: Index, language: str) -> list[Phrase]:
    """The pairs that occur together far more often than chance would have them."""
    counts = index.frequencies(block.words for block in blocks)
    total = counts.sum()
    fewest = max(FEWEST, total // ONE_IN)
    codes, together = _frequent_pairs(blocks, counts >= fewest, fewest)
    left, link, right = codes >> 35, codes >> 32 & 7, codes & 0xFFFFFFFF
    scores = np.log(together / counts[left] * total / counts[right]) / np.log(total / together)
    chosen = np.flatnonzero((scores > THRESHOLD) & (left != right))
    return [named(index, language, left[at], link[at], right[at], scores[at]) for at in chosen]


def _frequent_pairs(blocks: list[Block], common: np.ndarray, fewest: int) -> tuple[np.ndarray, np.ndarray]:
    """Their codes and counts. Most pairs are rare, so all are held only once, and only the frequent are counted."""
    codes, end = np.empty(sum(len(block.words) for block in blocks), np.int64), 0
    for block in blocks:
        found = block.pairs(common, common)[1]
        codes[end : end + len(found)] = found
        end += len(found)
    codes[:end].sort()
    later = codes[fewest - 1 : end]
    frequent, surplus = np.unique(later[later == codes[: len(later)]], return_counts=True)
    return frequent, surplus + fewest - 1


def is_bag_of_words(blocks: list[Block]) -> bool:
    """Whether the texts were written out from counts: a word's repeats stand together, and order means nothing."""
    together = apart = 0
    for block in blocks[:: -(-len(blocks) // 3)]:
        words = np.repeat(np.arange(len(block.ends)), np.diff(block.ends, prepend=0)) << 32 | block.words
        neighbours = int(np.count_nonzero(np.diff(words) == 0))
        together += neighbours
        apart += int(np.count_nonzero(np.diff(np.sort(words)) == 0)) - neighbours
    return together > max(TELLING_REPEATS, 10 * apart)


def named(index: Index, language: str, left: int, link: int, right: int, score: float) -> Phrase:
    first, last = index.words[left], index.words[right]
    if link >= CONNECTED:
        between = f" {CONNECTORS[language][link - CONNECTED]} "
    else:
        between = "" if UNSPACED.match(first[-1]) and UNSPACED.match(last) else " "
    return Phrase(first, int(link), last, first + between + last, float(score))


def _code(left: np.ndarray, link: np.ndarray, right: np.ndarray) -> np.ndarray:
    return (left.astype(np.int64) << 3 | link) << 32 | right
