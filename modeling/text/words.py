"""Find the words in a chunk: a run of text between spaces. Chunks repeat, so callers remember the answers."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

import numpy as np
import regex

from modeling.text.markup import ACRONYMS, LINE_HYPHEN, PADDING

BREAK = ""  # Stands for punctuation, a number or an address: no phrase runs across it.
END = " . "  # Follows each of several texts that are read as one, and gives a BREAK.
DANGLING = LINE_HYPHEN  # A BREAK that is a hyphen and a space, which may be where a line once ended: "govern- ment".

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ーｰﾞﾟ\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTER = rf"[\p{{L}}--{_UNSPACED}]"
_INSIDE = rf"[[\p{{L}}\p{{M}}\p{{Nd}}{PADDING}\u200c\u200d]--{_UNSPACED}]"
_ADDRESS = (
    r"(?:https?://|ftp://|www\.(?=\w)|doi:(?=\w)|10\.\d{4,9}/)[!-~]*+"
    r"|[a-z0-9][a-z0-9._+-]{0,63}+@[a-z0-9-]++\.[a-z0-9.-]++"
    r"|(?:[a-z0-9-]{1,63}+\.){1,4}(?:(?-i:com|org|net|edu|gov|io|html?|pdf|jpe?g|png)\b|[a-z]{2}(?=/\w))(?:/[!-~]*+)?"
)
PIECE = regex.compile(
    rf"""(?P<skip> (?i:{_ADDRESS}) | \\[a-zA-Z]++ | \p{{Nd}}{_INSIDE}*+ (?:[-'’]{_INSIDE}++)*+ )
       | (?P<word> (?:\p{{L}}\.){{2,}}+(?!\p{{L}}) | (?:\p{{Lu}}\.)++\p{{Lu}}\b
                 | {_LETTER}{_INSIDE}*+ (?:[-\u2010\u2011{LINE_HYPHEN}'’״]{_INSIDE}++)*+ )
       | (?P<run> [{_UNSPACED}&&[\p{{L}}\p{{M}}]]++ )""",
    regex.VERBOSE | regex.VERSION1,
)
# Nearly every chunk of European text is a word between marks, or a number. This finds what PIECE would, but sooner.
_PLAIN_LETTER = "a-zA-ZÀ-ÖØ-öø-ÿА-яЁё"
PLAIN = re.compile(
    rf"""[("“«]*+([{_PLAIN_LETTER}][{_PLAIN_LETTER}0-9]*+(?:-[{_PLAIN_LETTER}0-9]++)*+)[,.;:?!)"”»]*+|[!-?]++"""
)
UNSPACED = regex.compile(_UNSPACED)
CLITIC = regex.compile(r"^(?:[cdjlmnst]|\w*qu|un|(?:a|da|de|ne|su|que)ll)'(?=[aeiouyhàâéèêëîïôœùû])|'s$")
INITIALS = regex.compile(r"(?:\p{L}\.)+\p{L}")
SPELLING = str.maketrans({"’": "'", "ʼ": "'", "\u2010": "-", PADDING: None, "\u0640": None})


def fold(word: str) -> str:
    """One spelling for a word: lower case, with no ligatures, possessive 's or elided article."""
    word = ACRONYMS.get(word[:-2] if word.endswith(("'s", "’s")) else word) or word.lower()
    if not word.isascii():
        word = unicodedata.normalize("NFKC", word.translate(SPELLING)).lower().replace("\u2010", "-")
        word = word.replace("i\u0307", "i").replace("\u0e4d\u0e32", "\u0e33")  # Turkish İ and Thai ำ came apart.
    if "." in word and INITIALS.fullmatch(word):
        return word + "."
    return CLITIC.sub("", word) if "'" in word else word


def pieces(chunk: str) -> list[tuple[int, int, str]]:
    """The start, end and folded form of each word, with a BREAK for whatever lies between or around them."""
    if plain := PLAIN.fullmatch(chunk):
        (start, end), word = plain.span(1), plain[1]
        if not word:
            return [(0, len(chunk), BREAK)]
        found = [(start, end, ACRONYMS.get(word) or word.lower())]
        if start:
            found.insert(0, (0, start, BREAK))
        if end < len(chunk):
            found.append((end, len(chunk), BREAK))
        return found
    found, reached = [], 0
    for start, end in _spans(chunk):
        if start > reached:
            found.append((reached, start, BREAK))
        found.append((start, end, fold(chunk[start:end])))
        reached = end
    if reached < len(chunk):
        found.append((reached, len(chunk), DANGLING if found and chunk[reached:] == "-" else BREAK))
    return found


def _spans(chunk: str) -> Iterator[tuple[int, int]]:
    for match in PIECE.finditer(chunk):
        if match.lastgroup == "word":
            yield match.span()
        elif match.lastgroup == "run":
            from icu4py.breakers import WordBreaker  # Large, and most corpora never need it.

            offset = match.start()
            yield from ((offset + start, offset + end) for start, end in WordBreaker(match[0], "und").segments())


class Index(dict[str, int]):
    """Numbers each word when first asked for it. BREAK is 0."""

    def __init__(self) -> None:
        super().__init__({BREAK: 0})
        self.words = [BREAK]

    def __missing__(self, word: str) -> int:
        self[word] = number = len(self.words)
        self.words.append(word)
        return number

    def frequencies(self, streams: Iterable[np.ndarray]) -> np.ndarray:
        """How often each of its numbers occurs in these arrays."""
        counts = np.zeros(len(self), np.int64)
        for stream in streams:
            np.add.at(counts, stream, 1)
        return counts
