"""Topics that explain both the words and the links."""

import numpy as np

from modeling.families.relational import RelationalOptions, graph
from modeling.family import Start
from modeling.kernels.estimates import sampled
from modeling.kernels.runtime import Spread
from modeling.kernels.steering import Steered
from modeling.progress import Progress
from modeling.result import TopicFit
from modeling.whole_texts import WholeTexts


class Linked(Steered):
    def __init__(
        self, texts: WholeTexts, options: RelationalOptions, progress: Progress, spread: Spread, sweeps: int | None
    ) -> None:
        super().__init__(texts, options, progress, spread, sweeps)
        self._links, self._weight = graph.adjacency(texts), graph.weight_of(texts, options.link_weight)

    def gradient(self, means: np.ndarray) -> np.ndarray:
        around = self._links @ means
        around *= self._weight * graph.strengths(means, around, self._links.nnz // 2)
        return around


def fit(
    texts: WholeTexts,
    options: RelationalOptions,
    progress: Progress,
    start: Start | None = None,
    sweeps: int | None = None,
) -> TopicFit:
    return sampled(texts.corpus, lambda spread: Linked(texts, options, progress, spread, sweeps), start)
