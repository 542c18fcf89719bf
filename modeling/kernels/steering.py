"""Sampling in which something known of whole texts, such as their links, has a say in their words' topics."""

import numpy as np

from modeling.kernels.gibbs import Sampler
from modeling.kernels.runtime import Spread
from modeling.kernels.schedule import Schedule
from modeling.options import Options
from modeling.progress import Progress
from modeling.whole_texts import WholeTexts

STEEPEST = 20  # The log of the largest ratio between two topics' factors, which keeps every weight above zero.


class Steered(Schedule):
    """Moving one of a text's N words into topic k adds 1/N to z̄ₖ, so that topic is weighted by exp(gradientₖ / N).

    The gradient is taken afresh before each round.
    """

    def __init__(
        self, texts: WholeTexts, options: Options, progress: Progress, spread: Spread, sweeps: int | None
    ) -> None:
        super().__init__(Sampler(texts.corpus.counts, options.topics, options.seed, spread), progress, sweeps)
        self.texts = texts

    def gradient(self, means: np.ndarray) -> np.ndarray:
        """Of the log likelihood of what is known, by each text's `means` (z̄); both are (texts, topics)."""
        raise NotImplementedError

    def set_priors(self) -> None:
        super().set_priors()
        logs = self.gradient(self.texts.means(self.sampler.doc_counts))
        logs /= np.maximum(self.texts.lengths, 1)[:, None]
        logs -= logs.max(1, keepdims=True)
        np.exp(np.maximum(logs, -STEEPEST, out=logs), out=logs)
        self.sampler.tilt()[:] = logs[self.texts.of_row]
