"""From scanned words to counts: drop stop words, join phrases, gather forms, prune."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from modeling.progress import Progress
from modeling.text import languages, phrases, pruning
from modeling.text.endings import reducer
from modeling.text.lexicon import Lexicon
from modeling.text.mending import rejoin
from modeling.text.phrases import Block, Joiner, Phrase, numbered_connectors
from modeling.text.preparation import Preparation
from modeling.text.pruning import Account, Dropped
from modeling.text.scan import Scan
from modeling.text.spelling import NOT_A_WORD, STOP_WORD, Spelling, hyphenations
from modeling.text.tally import tally
from modeling.text.words import BREAK, Index

FEW_STOP_WORDS = 0.15  # Of the words counted. Raw text has 30% to 50%.


@dataclass(frozen=True, eq=False)
class Counted:
    counts: sparse.csr_array
    vocabulary: list[str]
    tokens: np.ndarray
    lexicon: Lexicon
    account: Account


def count(scan: Scan, asked: Preparation, progress: Progress) -> Counted:
    progress(0, "Dropping stop words")
    excerpts = {asked.language: []} if asked.language else languages.detect(scan.excerpts)
    language = next(iter(excerpts))
    reduce = reducer(asked.endings, language)
    index, stop_words = scan.index, languages.stop_words(excerpts)
    if asked.endings == "lemmas":  # A list seldom has every form of its words.
        stop_words |= {word for word in index.words if reduce(word) in stop_words}
    rejoin(scan, stop_words)
    occurrences = scan.occurrences()
    if already_chosen := _was_chosen(scan, occurrences, stop_words):
        spelling = Spelling(language, keep_words=frozenset(index.words) - {BREAK})
    else:
        variants = hyphenations(index.words, index, occurrences)
        spelling = Spelling(language, stop_words, frozenset(asked.keep_words), variants)
    blocks, dropped = _without_stop_words(scan, spelling, occurrences)

    progress(0.3, "Finding phrases")
    rounds = _join_phrases(blocks, index, spelling, asked) if scan.ordered else []

    progress(0.6, "Counting words")
    keys, names, renumber = _gather(index, index.frequencies(block.words for block in blocks), reduce, asked.endings)
    tokens, offsets = _flatten(blocks, renumber)
    counts = tally(tokens, offsets, len(keys))

    progress(0.9, "Pruning the vocabulary")
    spread, occurrences = np.zeros((2, len(keys)), np.int64)
    np.add.at(spread, counts.indices, 1)
    np.add.at(occurrences, tokens, 1)
    documents = int(np.count_nonzero(np.diff(offsets)))
    if already_chosen:
        limits = pruning.lenient_thresholds(asked, len(keys))
    else:
        limits = pruning.thresholds(asked, spread, occurrences, documents)
    listed = {word: reduce(spelling.standard(word)) for word in (*asked.stop_words, *asked.keep_words)}
    unwanted, wanted = (_among(keys, {listed[word] for word in each}) for each in (asked.stop_words, asked.keep_words))
    reasons = pruning.prune(limits, spread, documents, unwanted & ~wanted, wanted)
    met = {keys[at] for at in np.flatnonzero(unwanted | wanted)}
    unmatched = [word for word, key in listed.items() if key not in met and spelling.counted(word)]
    dropped |= {reason: Dropped.of(names, occurrences, chosen) for reason, chosen in reasons.items()}
    keep = ~np.any(list(reasons.values()), axis=0)
    kept = np.flatnonzero(keep)
    counts = counts[:, kept]
    tokens = (keep.cumsum(dtype=np.int32) - 1)[tokens[keep[tokens]]]
    lexicon = Lexicon(spelling, [keys[at] for at in kept], rounds, asked.endings, asked.skip_brackets)
    account = Account(asked, limits, list(excerpts), dropped, unmatched)
    return Counted(counts, [names[at] for at in kept], tokens, lexicon, account)


def _was_chosen(scan: Scan, occurrences: np.ndarray, stop_words: frozenset[str]) -> bool:
    """Whether these are counts whose owner has already taken the stop words out, and so chosen the vocabulary."""
    stops = [scan.index[word] for word in stop_words if word in scan.index]
    return not scan.texts and occurrences[stops].sum() < FEW_STOP_WORDS * occurrences[1:].sum()


def _without_stop_words(scan: Scan, spelling: Spelling, counts: np.ndarray) -> tuple[list[Block], dict[str, Dropped]]:
    index = scan.index
    standard = np.array([index[spelling.standard(word)] for word in index.words.copy()], np.int32)
    objections = np.array([spelling.objection(word) for word in index.words])
    renumber = np.where(objections[standard] == "", standard, 0)
    occurrences = np.bincount(standard, counts, len(index))
    occurrences[index[BREAK]] = 0
    dropped = {why: Dropped.of(index.words, occurrences, objections == why) for why in (STOP_WORD, NOT_A_WORD)}
    connectors = numbered_connectors(index, spelling.language)
    return [Block.of(stream, ends, renumber.take(stream), connectors)[0] for stream, ends in scan.drain()], dropped


def _join_phrases(blocks: list[Block], index: Index, spelling: Spelling, asked: Preparation) -> list[list[Phrase]]:
    """Join, in place, the phrases that are found and those that either of the editor's lists names."""
    requests = [_request(entry, index, spelling) for entry in (*asked.keep_words, *asked.stop_words) if " " in entry]
    language, rounds = spelling.language, []
    search = asked.phrases and not phrases.is_bag_of_words(blocks)
    for _ in range(phrases.ROUNDS):
        requests = [each for each in requests if len(each.words) > 1 and each.links[1:].all()]
        found = phrases.find(blocks, index, language) if search else []
        for each in requests:
            found.append(phrases.named(index, language, each.words[0], each.links[1], each.words[1], phrases.REQUESTED))
        if not found:
            break
        rounds.append(list({(each.left, each.link, each.right): each for each in found}.values()))
        joiner = Joiner(rounds[-1], index)
        for group in (blocks, requests):
            for position, block in enumerate(group):
                group[position] = joiner.join(block, len(index))[0]
    return rounds


def _request(entry: str, index: Index, spelling: Spelling) -> Block:
    stream = np.array([index[word] for word in entry.split()])
    words = np.array([index[spelling.counted(word)] for word in entry.split()])
    return Block.of(stream, np.zeros(0, int), words, numbered_connectors(index, spelling.language))[0]


def _gather(
    index: Index, occurrences: np.ndarray, reduce: Callable[[str], str], endings: str
) -> tuple[list[str], list[str], np.ndarray]:
    """The keys and readable names of the entries, in the names' order, and the entry of each word number."""
    present = np.argsort(-occurrences, kind="stable")[: np.count_nonzero(occurrences)]
    forms = [index.words[number] for number in present.tolist()]
    form_keys = list(map(reduce, forms))
    names = dict(zip(reversed(form_keys), reversed(forms), strict=True))  # The commonest form has the last word.
    if endings == "lemmas":
        names = {key: name if " " in key else key for key, name in names.items()}
    keys = sorted(names, key=names.__getitem__)
    positions = {key: position for position, key in enumerate(keys)}
    renumber = np.zeros(len(index), np.int32)
    renumber[present] = [positions[key] for key in form_keys]
    return keys, [names[key] for key in keys], renumber


def _flatten(blocks: list[Block], renumber: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Move the blocks' words into one array, and say where each document begins."""
    tokens, offsets, start = np.empty(sum(len(block.words) for block in blocks), np.int32), [np.zeros(1, int)], 0
    for block in blocks:
        tokens[start : start + len(block.words)] = renumber.take(block.words)
        offsets.append(start + block.ends)
        start += len(block.words)
    blocks.clear()
    return tokens, np.concatenate(offsets)


def _among(keys: list[str], chosen: set[str]) -> np.ndarray:
    return np.fromiter(map(chosen.__contains__, keys), bool, len(keys))
