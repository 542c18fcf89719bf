"""Cut texts into sentences and passages."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

import regex

from modeling.document import Document
from modeling.errors import ModelingError
from modeling.text.words import UNSPACED

PARAGRAPH_END = re.compile(r"\n[^\S\n]*+\n\s*+|\u2029\s*+|(?<=[.!?。！？।؟\"”])[^\S\n]*+\n\s*+(?![a-z])")
SENTENCE_END = regex.compile(
    r"""(?: \. (?<!\b(?:\p{Lu}|Mrs?|Ms|Messrs|Dr|St|Prof|Gen|Col|Capt|Lt|Gov|Sen|Rep|Rev|Hon
                         |Nos?|Nr|Fig|vs|cf|al|e\.g|i\.e)\.)
          | [!?…।؟۔] ) ["'”’»)\]]*+ \s++ (?![\p{Ll}])
      | [。！？]++ ["”’」』）]*+ \s*+
      | \n [^\S\n]*+ \n \s*+
      | \p{Thai} \s++ (?=\p{Thai})""",
    regex.VERBOSE,
)
# Two characters of an unspaced script make about a word, and four of Thai or its neighbours.
WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}\p{P}*+\s*+|(?:[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]\p{M}*+){1,4}\s*+"
    r"|[^\s\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]++\s*+"
)
LONGEST = 1.5  # Times the size asked for. A paragraph or sentence beyond that is cut.


def sentences(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, without the space around it."""
    spans = []
    for start, end in pairwise([0, *(found.end() for found in SENTENCE_END.finditer(text)), len(text)]):
        if sentence := text[start:end].lstrip():
            spans.append((end - len(sentence), end - len(sentence) + len(sentence.rstrip())))
    return spans


def split_passages(documents: Iterable[Document], words: int) -> Iterator[Document]:
    """Cut each long text into passages of about `words` words, which join up to exactly that text."""
    if words < 1:
        raise ModelingError(f"A passage must have at least 1 word, not {words}.")
    for document in documents:
        cuts = _cuts(document.text, words) if document.counts is None and not document.passage else []
        if not cuts:
            yield document
            continue
        for number, (start, end) in enumerate(pairwise([0, *cuts, len(document.text)]), 1):
            yield replace(document, text=document.text[start:end], passage=number)


def _cuts(text: str, words: int) -> list[int]:
    if _length(text) <= LONGEST * words:
        return []
    lengths, sizes = zip(*_units(text, words, (PARAGRAPH_END, SENTENCE_END, WORD)), strict=True)
    ends, reached = list(accumulate(lengths)), list(accumulate(sizes))
    cuts, done = [], 0
    while (left := reached[-1] - done) > LONGEST * words:
        goal = done + left / round(left / words)  # Even shares, so that the last passage is no stub.
        at = bisect_left(reached, goal)
        if at and reached[at - 1] > done + words / 3 and goal - reached[at - 1] < reached[at] - goal:
            at -= 1
        if reached[at] == reached[-1]:
            break
        cuts.append(ends[at])
        done = reached[at]
    return cuts


def _units(text: str, words: int, boundaries: tuple[re.Pattern[str], ...]) -> Iterator[tuple[int, int]]:
    """The characters and words in each of the largest pieces that fit a passage."""
    for start, end in pairwise([0, *(found.end() for found in boundaries[0].finditer(text)), len(text)]):
        size = _length(text[start:end])
        if size > LONGEST * words and len(boundaries) > 1:
            yield from _units(text[start:end], words, boundaries[1:])
        else:
            yield end - start, size


def _length(text: str) -> int:
    return len(WORD.findall(text) if not text.isascii() and UNSPACED.search(text) else text.split())
