"""The one pass over the texts. It keeps each word as a number and lets the text go."""

from collections.abc import Iterator
from struct import Struct

import numpy as np
import regex

from modeling.document import Document
from modeling.errors import ModelingError
from modeling.text.chunks import Chunks
from modeling.text.markup import mask
from modeling.text.words import Index, fold

BLOCK_BYTES = 1 << 19  # Small enough for the work on a block to stay in the processor's cache.
EXCERPTS, EXCERPT_LENGTH = 300, 400
MOST_COUNTED = 20_000_000  # Words in one document that came as counts.
EDGES = regex.compile(r"^[\p{P}\p{S}\s]++|(?<![\p{P}\p{S}\s])[\p{P}\p{S}\s]++$")
pack = Struct("i").pack


class Scan:
    def __init__(self, skip_brackets: bool) -> None:
        self.skip_brackets = skip_brackets
        self.index = Index()
        self.documents = self.texts = 0  # The rest came as counts.
        self.excerpts: list[str] = []  # Of every `_stride`th document, to tell the language by.
        self.blocks: list[tuple[np.ndarray, np.ndarray]] = []  # Word numbers, and where the documents end in them.
        self._stride = 1
        self._chunks = Chunks(self.index)
        self._counted: dict[str, bytes] = {}
        # The documents of the next block: all texts in UTF-8, or all packed word numbers.
        self._waiting: list[bytes] = []
        self._size, self._packed = 0, False

    @property
    def ordered(self) -> bool:
        return self.texts == self.documents

    def add(self, document: Document) -> None:
        packed = document.counts is not None
        if self._size > BLOCK_BYTES or packed != self._packed:
            self._close_block()
        if document.counts is None:
            text = mask(document.text, self.skip_brackets)
            self._waiting.append(text.encode("utf-8", "surrogatepass"))
            self.texts += 1
        else:
            text = " ".join(document.counts)
            self._waiting.append(self._repeated(document.counts))
        self._size, self._packed = self._size + len(self._waiting[-1]) + 1, packed
        if self.documents % self._stride == 0:
            self._sample(text)
        self.documents += 1

    def finish(self) -> None:
        self._close_block()
        del self._chunks

    def occurrences(self) -> np.ndarray:
        return self.index.frequencies(stream for stream, _ in self.blocks)

    def drain(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Hand over, and forget, each block."""
        self.blocks.reverse()
        while self.blocks:
            yield self.blocks.pop()

    def _close_block(self) -> None:
        if self._waiting and self._packed:
            ends = np.cumsum([len(each) // 4 for each in self._waiting])
            self.blocks.append((np.frombuffer(b"".join(self._waiting), np.int32), ends))
        elif self._waiting:
            self.blocks.append(self._chunks.read(self._waiting))
        self._waiting, self._size = [], 0

    def _repeated(self, counts: dict[str, int]) -> bytes:
        if min(counts.values(), default=0) < 0 or sum(counts.values()) > MOST_COUNTED:
            raise ModelingError(
                f"Document {self.documents + 1:,} has a negative count, or more than {MOST_COUNTED:,} words."
            )
        for word in counts:
            if word not in self._counted:
                self._counted[word] = pack(self.index[fold(EDGES.sub("", word))])
        return b"".join([self._counted[word] * count for word, count in counts.items()])

    def _sample(self, text: str) -> None:
        start = max(0, (len(text) - EXCERPT_LENGTH) // 2)  # The middle, for headers are often in another language.
        self.excerpts.append(" ".join(text[start : start + EXCERPT_LENGTH].split()))
        if len(self.excerpts) == 2 * EXCERPTS:
            self.excerpts, self._stride = self.excerpts[::2], 2 * self._stride
