"""Is a topic in the corpus, or in the luck of one run? Fit again with other seeds, and see what comes back."""

from dataclasses import dataclass

import numpy as np

from modeling import families
from modeling.analysis import matching
from modeling.analysis.coherence import TOP_WORDS, top_words
from modeling.analysis.verdicts import Concern
from modeling.corpus import Corpus
from modeling.errors import ModelingError
from modeling.progress import Progress, silent, stage
from modeling.result import Method, TopicFit
from modeling.subsets import without_documents

RUNS = 5
UNRELATED = 0.8  # Hellinger. Topics further apart are not paired.
LEFT_OUT = 3  # One text in this many, where the seed alone would change nothing.
FEWEST_TEXTS = 50
SOUGHT_AMONG = 2 * TOP_WORDS  # A word that slips from tenth place to eleventh has not gone.


@dataclass(frozen=True)
class Stability:
    """Of one topic. It returns in a run if its partner there has more than half of its top words."""

    runs: int
    returns: int
    words: list[tuple[str, int]]  # Its top words, and in how many runs its partner had each.

    @property
    def concerns(self) -> list[Concern]:
        reason = f"It came back in {self.returns} of {self.runs} other runs, so its borders owe much to luck."
        return [Concern("unstable", "Seldom returns", reason)] if 2 * self.returns < self.runs else []


def stability(fit: TopicFit, runs: int = RUNS, progress: Progress = silent) -> list[Stability]:
    method, lists = method_of(fit), top_words(fit.topic_word)
    found, steady = np.zeros((runs, *lists.shape), bool), is_steady(fit)
    for run in range(runs):
        seed = (method.options["seed"] + 1 + run) % 2**32
        settings = method.options | families.get(method.family).by_chance | {"seed": seed}
        watched = stage(progress, run / runs, (run + 1) / runs)
        corpus = _thinned(fit.corpus, seed) if steady else fit.corpus
        again = families.topics_alone(corpus, method.family, progress=watched, **settings)
        sought = top_words(again.topic_word, SOUGHT_AMONG)
        for match in matching.pair(fit, again, within=UNRELATED):
            found[run, match.first] = np.isin(lists[match.first], sought[match.second])
    returns, recurrences = (found.mean(2) > 0.5).sum(0).tolist(), found.sum(0).tolist()
    return [
        Stability(runs, returned, [(fit.vocabulary[word], n) for word, n in zip(words, times, strict=True)])
        for words, returned, times in zip(lists, returns, recurrences, strict=True)
    ]


def is_steady(fit: TopicFit) -> bool:
    """Whether any seed would give nearly this fit, even of noise. Each run then leaves out some of the texts too."""
    return fit.method is not None and families.get(fit.method.family).steady


def _thinned(corpus: Corpus, seed: int) -> Corpus:
    """Without some whole texts; or some passages, if the texts are so few that one may be a topic by itself."""
    worded = corpus.lengths > 0
    units = corpus.sources if len(np.unique(corpus.sources[worded])) >= FEWEST_TEXTS else np.arange(len(corpus))
    shuffled = np.random.default_rng(seed).permutation(np.unique(units[worded]))
    return without_documents(corpus, np.flatnonzero(np.isin(units, shuffled[: len(shuffled) // LEFT_OUT])))


def method_of(fit: TopicFit) -> Method:
    if not fit.method:
        raise ModelingError("This model was fitted elsewhere, so it cannot be fitted again here in the same way.")
    return fit.method
