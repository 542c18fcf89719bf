"""The rules by which a corpus was counted, kept so that any text can be read the same way."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain, count

import numpy as np

from modeling.text.chunks import runs
from modeling.text.endings import reducer
from modeling.text.languages import UNKNOWN
from modeling.text.markup import mask
from modeling.text.mending import mended
from modeling.text.phrases import Block, Joiner, Phrase, numbered_connectors
from modeling.text.spelling import Spelling
from modeling.text.words import BREAK, DANGLING, END, Index, fold, pieces

GAP = re.compile(r"[^\S ]|[\0-\x1f]")  # What parts chunks as a space does.
BATCH_CHARACTERS = 1 << 20
USUAL_CHUNK = 24  # Characters. Longer ones seldom come again.
REMEMBERED = 1 << 15
_usual_pieces = lru_cache(REMEMBERED)(pieces)


@dataclass(frozen=True, eq=False)
class Lexicon:
    spelling: Spelling
    keys: list[str]  # For each word of the vocabulary: itself, its lemma or its stem.
    phrases: list[list[Phrase]] = field(default_factory=list)  # Round by round.
    endings: str = "keep"
    skip_brackets: bool = False

    @classmethod
    def plain(cls, vocabulary: Iterable[str]) -> "Lexicon":
        """For a vocabulary made elsewhere: a word counts if it is there, in any letter case."""
        keys = [fold(word) for word in vocabulary]
        return cls(Spelling(UNKNOWN, keep_words=frozenset(keys) - {BREAK}), keys)

    def locate(self, texts: Iterable[str]) -> Iterator[np.ndarray]:
        """For each text, the start, end and word id of everything in it that counts: (words, 3)."""
        for batch in _batches(texts):
            index, joined = Index(), "".join(mask(text, self.skip_brackets) + END for text in batch)
            starts, ends, stream = _words(joined, index)
            self._mend(ends, stream, index)
            firsts, lasts, ids = self._entries(stream, index.words)
            found = np.column_stack([starts[firsts], ends[lasts], ids])[ids >= 0]
            offsets = np.cumsum([0, *(len(text) + len(END) for text in batch)])
            for offset, own in zip(offsets, np.split(found, found[:, 0].searchsorted(offsets[1:-1])), strict=False):
                yield own - (offset, offset, 0)

    def _mend(self, ends: np.ndarray, stream: np.ndarray, index: Index) -> None:
        """As `mending.rejoin` does for the corpus."""
        for at in np.flatnonzero(stream == index[DANGLING]).tolist():
            whole = mended(index.words[stream[at - 1]], index.words[stream[at + 1]], self.spelling.stop_words)
            if whole in self.spelling.variants:
                stream[at - 1 : at + 2], ends[at - 1] = (index[whole], 0, 0), ends[at + 1]

    def _entries(self, stream: np.ndarray, words: list[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Of each word or phrase: the places in the stream of its first and last word, and its id or -1."""
        known, joiners, connectors = self._joining
        others = Index()  # Numbered apart, after those of the phrases: requests share `known`.
        as_written = np.array([known.get(word, 0) for word in words])
        as_counted = np.array([known[w] if w in known else len(known) + others[w] for w in map(self._counted, words)])
        names = known.words + others.words
        block, firsts = Block.of(as_written[stream], np.zeros(0, int), as_counted[stream], connectors)
        lasts = firsts
        for joiner in joiners:
            block, remain = joiner.join(block, len(names))
            firsts, lasts = firsts[remain], lasts[np.roll(remain, -1)]
        entries, positions = np.unique(block.words, return_inverse=True)
        ids = [self._word_ids.get(self._reduce(names[entry]), -1) for entry in entries.tolist()]
        return firsts, lasts, np.array(ids, int)[positions]

    @cached_property
    def _joining(self) -> tuple[Index, list[Joiner], list[list[int]]]:
        index = Index()
        connectors = numbered_connectors(index, self.spelling.language)
        return index, [Joiner(phrases, index) for phrases in self.phrases], connectors

    @cached_property
    def _word_ids(self) -> dict[str, int]:
        return {key: position for position, key in reversed(list(enumerate(self.keys)))}

    @cached_property
    def _counted(self) -> Callable[[str], str]:
        return lru_cache(REMEMBERED)(self.spelling.counted)

    @cached_property
    def _reduce(self) -> Callable[[str], str]:
        return lru_cache(REMEMBERED)(reducer(self.endings, self.spelling.language))


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch, size = [], 0
    for text in texts:
        batch.append(text)
        if (size := size + len(text) + len(END)) > BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _words(text: str, index: Index) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The start, end and number of each word and BREAK. Python reads each distinct chunk only once."""
    chunks = defaultdict[str, int](count().__next__)
    order = np.fromiter(map(chunks.__getitem__, GAP.sub(" ", text).split(" ")), int)
    read = [(_usual_pieces if len(chunk) <= USUAL_CHUNK else pieces)(chunk) for chunk in chunks]
    starts, ends, words = zip(*chain.from_iterable(read), strict=True)
    sizes, widths = np.fromiter(map(len, read), int), np.fromiter(map(len, chunks), int)[order] + 1
    places = runs((sizes.cumsum() - sizes)[order], sizes[order])
    offsets = np.repeat(widths.cumsum() - widths, sizes[order])
    numbers = np.fromiter(map(index.__getitem__, words), int)
    return np.array(starts)[places] + offsets, np.array(ends)[places] + offsets, numbers[places]
