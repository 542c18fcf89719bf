"""Turn texts into word numbers. A chunk is a run between spaces, and Python reads only those not met before."""

from array import array

import numpy as np

from modeling.text.words import END, Index, pieces

SLOT_BITS = 20
REMEMBERED_WORDS = 10_000_000
LONG = 48  # Bytes. A longer chunk is hashed singly.
GOLDEN = np.uint64(0x9E3779B97F4A7C15)
FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)


class Chunks:
    """A chunk is known by a 64-bit hash: among a million, the chance that any two share one is 3 in 100 million."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self._forget()

    def read(self, texts: list[bytes]) -> tuple[np.ndarray, np.ndarray]:
        """The word numbers of some UTF-8 texts, with a BREAK after each, and the places at which they end."""
        if len(self._words) > REMEMBERED_WORDS:
            self._forget()
        text = b" " + END.encode().join([*texts, b" " * 8])
        solid = np.frombuffer(text, np.uint8) > 32
        edges = np.flatnonzero(solid[1:] != solid[:-1]) + 1
        starts = edges[::2].copy()
        begins, lengths = self._places(text, starts, edges[1::2] - starts)
        last_chunks = np.searchsorted(starts, np.cumsum([len(each) + len(END) for each in texts])) - 1
        return np.asarray(self._words).take(runs(begins, lengths)), lengths.cumsum()[last_chunks]

    def _forget(self) -> None:
        self._words = array("i")  # Those of each chunk in turn.
        # A slot has the last chunk that fell in it: its hash, and where its words begin (high half) and their number.
        self._slots = np.zeros((1 << SLOT_BITS, 2), np.int64)

    def _places(self, text: bytes, starts: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where each chunk's words begin in `_words`, and how many they are."""
        codes = _hashes(text, starts, sizes)
        slots = codes >> (64 - SLOT_BITS)  # Negative ones count from the end.
        held, places = self._slots.take(slots, axis=0).T
        missed = np.flatnonzero(held != codes)
        _, firsts, inverse = np.unique(codes[missed], return_index=True, return_inverse=True)
        new = np.sort(missed[firsts])
        places[new] = self._learn(text, starts[new], sizes[new])
        places[missed] = places[missed[firsts]][inverse]
        self._slots[slots[new]] = np.column_stack([codes[new], places[new]])
        return places >> 32, places & 0xFFFFFFFF

    def _learn(self, text: bytes, starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        words, index, bounds = self._words, self.index, [len(self._words)]
        for start, end in zip(starts.tolist(), (starts + sizes).tolist(), strict=True):
            written = text[start:end]
            letters = written.rstrip(b",.")
            if len(letters) > 3 and letters.isalpha():  # Most are a plain word, too long to be an acronym.
                words.append(index[letters.lower().decode()])
                if letters != written:
                    words.append(0)
            else:
                for chunk in written.decode("utf-8", "surrogatepass").split():  # At spaces beyond ASCII.
                    for _, _, word in pieces(chunk):
                        words.append(index[word])
            bounds.append(len(words))
        return np.array(bounds[:-1], np.int64) << 32 | np.diff(bounds)


def runs(begins: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The ranges with these beginnings and lengths, one after another."""
    reached = lengths.cumsum()
    return np.repeat(begins - reached + lengths, lengths) + np.arange(reached[-1])


def _hashes(text: bytes, starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Eight bytes of every chunk at a time. The text must end in as many spaces."""
    eights = np.ndarray(len(text) - 7, "<u8", text, strides=1)

    def mixed(codes: np.ndarray) -> np.ndarray:
        codes *= GOLDEN
        return codes ^ codes >> np.uint64(32)

    codes = mixed(eights[starts] & FIRST_BYTES.take(sizes, mode="clip"))
    longer = np.flatnonzero(sizes > 8)
    for done in range(8, LONG, 8):
        left = sizes[longer] - done
        codes[longer] = mixed(codes[longer] + (eights[starts[longer] + done] & FIRST_BYTES.take(left, mode="clip")))
        longer = longer[left > 8]
    codes = codes.view(np.int64)
    codes[longer] = [
        hash(text[start : start + size]) for start, size in zip(starts[longer], sizes[longer], strict=True)
    ]
    return codes
