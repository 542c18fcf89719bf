"""Fit without some bills and votes, predict them, and then take them in."""

from dataclasses import replace

from modeling.families.ideal_point import sampling, testing
from modeling.families.ideal_point.ballots import Ballots
from modeling.family import Options, Start
from modeling.kernels.schedule import ROUNDS
from modeling.progress import Progress, stage
from modeling.result import TopicFit
from modeling.sparing import FINISHING_SWEEPS, continued, taking_in
from modeling.whole_texts import WholeTexts


def run(texts: WholeTexts, options: Options, progress: Progress, start: Start | None) -> TopicFit:
    """A run from given topics is the shortest, as LDA's is."""
    ballots = Ballots.of(texts)
    scores, first = testing.tested(texts, ballots, options, stage(progress, 0, 0.7, "Testing on hidden votes"))
    finishing = stage(progress, 0.7 if first else 0, 1)
    if start or not first:
        result, positions = sampling.place(texts, ballots, options, finishing, start, ROUNDS if start else None)
    else:
        start = taking_in(texts.corpus, first)
        result, positions = sampling.place(texts, ballots, options, finishing, start, FINISHING_SWEEPS)
        result = replace(result, trace=continued(first.trace, result.trace))
    del first, start
    return replace(sampling.finish(texts, result, positions), validation=scores)
