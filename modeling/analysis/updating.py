"""Carry a fit's topics on to a corpus that has grown."""

from typing import Any

import numpy as np

from modeling import families
from modeling.analysis.matching import translation
from modeling.analysis.revising import FLOOR
from modeling.corpus import Corpus
from modeling.errors import ModelingError
from modeling.family import Start
from modeling.progress import Progress, silent
from modeling.result import TopicFit

LEAST_KNOWN = 0.2  # The part of the corpus's tokens that must be words of the fit.


def updatable(fit: TopicFit) -> bool:
    family = fit.method and families.get(fit.method.family)
    return bool(family and family.resume and family.sized)


def check(fit: TopicFit, corpus: Corpus) -> None:
    """Raise the reason why the update cannot be made."""
    if not fit.method or not updatable(fit):
        raise ModelingError("This kind of model cannot start from given topics, so it cannot be updated. Fit it anew.")
    families.check(corpus, fit.method.family, **families.settings_of(fit))
    if _frequencies(corpus)[translation(corpus, fit.corpus) >= 0].sum() < LEAST_KNOWN:
        raise ModelingError("Too few of this corpus’s words are known to the fit for it to be updated. Fit it anew.")


def update(fit: TopicFit, corpus: Corpus, *, progress: Progress = silent, **checkpointing: Any) -> TopicFit:
    """A new fit of `corpus`, which holds the old documents and the new, begun from this fit's topics.

    Words are matched by spelling. A new word begins equally likely in every topic.
    """
    check(fit, corpus)
    assert fit.method
    places, frequencies = translation(corpus, fit.corpus), _frequencies(corpus)
    weights = np.where(places >= 0, fit.topic_word[:, places], frequencies) + np.float32(FLOOR)
    weights /= weights.sum(1, keepdims=True)
    # One row stands for every document, so that a streamed fit needs no table as long as the corpus.
    shares = np.broadcast_to((fit.shares + FLOOR).astype(np.float32), (len(corpus), len(weights)))
    start = Start(shares, weights)
    settings = families.settings_of(fit)
    return families.fit(corpus, fit.method.family, progress=progress, start=start, **checkpointing, **settings)


def _frequencies(corpus: Corpus) -> np.ndarray:
    return (corpus.frequencies / corpus.frequencies.sum()).astype(np.float32)
