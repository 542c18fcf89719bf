"""Learn the labels' words, test the suggestions that they give, and label what is left."""

from dataclasses import replace

import numpy as np

from modeling.corpus import Corpus
from modeling.families import lda
from modeling.families.labelled.cells import Carried
from modeling.families.labelled.sampling import restricted
from modeling.kernels.schedule import ROUNDS
from modeling.parts.labels import FREE, Labels, Suggester
from modeling.parts.validation import Score
from modeling.progress import Progress, stage
from modeling.result import TopicFit
from modeling.sparing import Spared, continued, taking_in
from modeling.subsets import without_documents

SWEEPS = 2 * ROUNDS  # Labels alone leave little to search for.
MOST_SUGGESTED, USUAL = 5, 0.9  # No more labels are suggested than this part of the documents keep within.
BASELINE = "Always the commonest label"


def fit(corpus: Corpus, column: str, carried: Carried, free: int, seed: int, progress: Progress) -> TopicFit:
    labelled, allowed, end = carried.labelled, carried.members.toarray(), 0.25 if free else 1
    most = min(int(np.quantile(allowed.sum(1)[labelled], USUAL, method="higher")), MOST_SUGGESTED)
    result, tested = _tested(_known(corpus, carried), allowed, most, seed, stage(progress, 0, end))
    suggest, scores = _suggester(result, most), result.validation
    if free:
        del result
        result = topics_alone(corpus, carried, free, seed, stage(progress, end, 1))
    else:
        result = _with_unlabelled(result, corpus, carried)
    suggested = suggest(without_documents(corpus, np.flatnonzero(labelled)).counts)
    of_topic = np.r_[np.arange(allowed.shape[1]), np.full(free, FREE)]
    part = Labels(column, labelled, allowed.sum(0), suggest, suggested, tested, of_topic)
    return replace(result, names=np.array(carried.labels + [""] * free), validation=scores, labels=part)


def topics_alone(corpus: Corpus, carried: Carried, free: int, seed: int, progress: Progress) -> TopicFit:
    allowed = np.c_[carried.members.toarray(), np.ones((len(corpus), free), bool)]
    result = restricted(_known(corpus, carried), allowed, seed, progress, None if free else SWEEPS)
    return _with_unlabelled(result, corpus, carried)


def _known(corpus: Corpus, carried: Carried) -> Corpus:
    """Unlabelled documents take no part in the sampling: they would draw the labels' topics away to other themes."""
    return without_documents(corpus, np.flatnonzero(~carried.labelled))


def _with_unlabelled(result: TopicFit, corpus: Corpus, carried: Carried) -> TopicFit:
    rows = np.flatnonzero(~carried.labelled)
    result.doc_topic[rows] = lda.infer(result, corpus.counts[rows])
    return replace(result, corpus=corpus)


def _tested(
    corpus: Corpus, allowed: np.ndarray, most: int, seed: int, progress: Progress
) -> tuple[TopicFit, np.ndarray]:
    """A fit without free topics, and `Labels.tested`."""
    if not (spared := Spared.of(corpus, corpus.lengths > 0)):
        return restricted(corpus, allowed, seed, progress, SWEEPS), np.zeros((allowed.shape[1], 3), int)
    first = restricted(spared.training, allowed, seed, stage(progress, 0, 0.6), SWEEPS)
    shares, truth = _suggester(first, most)(corpus.counts[spared.rows]).toarray(), allowed[spared.rows]
    scores = _scores(spared, truth, shares, int((allowed.sum(0) - truth.sum(0)).argmax()))
    start, trace = taking_in(corpus, first), first.trace
    del first
    whole = restricted(corpus, allowed, seed, stage(progress, 0.6, 1), SWEEPS, start)
    tested = np.c_[truth.sum(0), (shares > 0).sum(0), (truth & (shares > 0)).sum(0)]
    return replace(whole, trace=continued(trace, whole.trace), validation=scores[: 1 + (most > 1)]), tested


def _suggester(fit: TopicFit, most: int) -> Suggester:
    assert fit.prior is not None
    return Suggester(fit.topic_word, fit.prior, most)


def _scores(spared: Spared, truth: np.ndarray, shares: np.ndarray, commonest: int) -> list[Score]:
    chosen, guessed = shares > 0, truth[:, commonest]
    right = float(truth[np.arange(len(truth)), shares.argmax(1)].mean())
    return [
        Score("First suggestion is right", spared.sentence, right, {BASELINE: float(guessed.mean())}, proportion=True),
        Score(
            "Suggestions and true labels agree",
            "On the same documents: F1, which is 100% only if every true label is suggested, and no other.",
            float(2 * (truth & chosen).sum() / (truth.sum() + chosen.sum())),
            {BASELINE: float(2 * guessed.sum() / (truth.sum() + len(truth)))},
            proportion=True,
        ),
    ]
