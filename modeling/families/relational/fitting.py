"""Fit without some linked documents, find their links again, and then take them in."""

from dataclasses import replace

from modeling.families.relational import RelationalOptions, graph, sampling, suggesting, testing
from modeling.family import Start
from modeling.kernels.schedule import ROUNDS
from modeling.progress import Progress, stage
from modeling.result import TopicFit
from modeling.sparing import FINISHING_SWEEPS, continued, taking_in
from modeling.whole_texts import WholeTexts


def run(texts: WholeTexts, options: RelationalOptions, progress: Progress, start: Start | None) -> TopicFit:
    """A run from given topics is the shortest, as LDA's is."""
    scores, first = testing.tested(texts, options, stage(progress, 0, 0.85, "Testing on hidden documents"))
    finishing = stage(progress, 0.85 if first else 0, 1)
    if start or not first:
        result = sampling.fit(texts, options, finishing, start, ROUNDS if start else None)
    else:
        result = sampling.fit(texts, options, finishing, taking_in(texts.corpus, first), FINISHING_SWEEPS)
        result = replace(result, trace=continued(first.trace, result.trace))
    del first
    network = suggesting.network(texts, result, graph.weight_of(texts, options.link_weight), options.seed)
    return replace(result, network=network, validation=scores)
