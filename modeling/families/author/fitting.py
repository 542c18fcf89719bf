"""Fit without some documents, guess their authors, and then take them in."""

from dataclasses import replace

import numpy as np

from modeling.corpus import Corpus
from modeling.families.author import testable
from modeling.families.author.guessing import scores
from modeling.families.author.sampling import AuthorSampler, AuthorSchedule
from modeling.family import Options, Start
from modeling.kernels.estimates import normalised
from modeling.kernels.runtime import cores
from modeling.kernels.schedule import ROUNDS
from modeling.parts.authorship import Authorship
from modeling.progress import Progress, stage
from modeling.result import TopicFit
from modeling.sparing import FINISHING_SWEEPS, Spared, continued, taking_in

LAST_STEPS = 3  # Of sharing out the averaged counts.
LEAST_COUNT = 1e-6


def run(corpus: Corpus, options: Options, progress: Progress, start: Start | None) -> TopicFit:
    """A run from given topics is the shortest, as LDA's is. They have seen every document, so it is not tested."""
    if start or not (spared := Spared.of(corpus, testable(corpus))):
        return sample(corpus, options, progress, start, ROUNDS if start else None)
    first = sample(spared.training, options, stage(progress, 0, 0.7))
    progress(0.7, "Guessing the authors of documents that were kept back")
    validation, trace, start = scores(first, spared), first.trace, taking_in(corpus, first)
    del first
    whole = sample(corpus, options, stage(progress, 0.75, 1), start, FINISHING_SWEEPS)
    return replace(whole, trace=continued(trace, whole.trace), validation=validation)


def sample(
    corpus: Corpus, options: Options, progress: Progress, start: Start | None = None, sweeps: int | None = None
) -> TopicFit:
    with cores() as spread:
        sampler = AuthorSampler(corpus, options.topics, options.seed, spread)
        schedule = AuthorSchedule(sampler, progress, sweeps)
        trace = schedule.run(start)
        doc_counts, word_counts = sampler.expected_counts()
        for _ in range(LAST_STEPS):
            sampler.share(doc_counts, schedule.alpha, update=True)
    authorship, alpha, beta = _authorship(corpus, sampler, schedule.alpha), schedule.alpha, schedule.beta
    del sampler, schedule  # Frees the tokens before the results are copied.
    doc_topic = normalised(doc_counts, LEAST_COUNT)  # The model gives a document no mix but that of its own words.
    doc_topic[corpus.lengths == 0] = 0
    return TopicFit(corpus, normalised(word_counts.T, beta), doc_topic, trace, prior=alpha, authorship=authorship)


def _authorship(corpus: Corpus, sampler: AuthorSampler, alpha: np.ndarray) -> Authorship:
    assert corpus.authors
    named, bylines = len(corpus.authors.values), sampler.bylines
    words = sampler.author_words[:named]
    interests = normalised(sampler.author_counts[:named, : sampler.topics], alpha)
    texts = np.bincount(corpus.sources, corpus.lengths, len(corpus)).astype(bool).astype(np.int32)
    texts = texts @ corpus.authors.members
    interests[texts == 0] = 0
    credit = sampler.written / np.repeat(np.maximum(corpus.lengths, 1), np.diff(bylines.indptr))
    return Authorship(words, texts, credit[bylines.indices < named].astype(np.float32), np.sqrt(interests.T, order="C"))
