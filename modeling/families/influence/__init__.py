"""The document influence model. docs/models/dynamic.md describes the method."""

from dataclasses import replace

from modeling.corpus import Corpus
from modeling.families import dynamic
from modeling.families.dynamic import DynamicOptions
from modeling.family import Start
from modeling.progress import Progress, stage
from modeling.result import TopicFit

DYNAMIC_PART = 0.8  # Of the time that a fit takes.


def fit(corpus: Corpus, options: DynamicOptions, progress: Progress, start: Start | None = None) -> TopicFit:
    progress(0, "Preparing the model")
    from modeling.families.dynamic.estimate import estimate  # Here, so that listing the families does not load numba.
    from modeling.families.influence.regression import weigh
    from modeling.kernels.runtime import cores

    with cores() as spread:
        found = estimate(corpus, options, stage(progress, 0, DYNAMIC_PART), start, spread)
        return found.result(weigh(found, stage(progress, DYNAMIC_PART, 1), spread))


def memory(corpus: Corpus, options: DynamicOptions) -> int:
    """The dynamic model's, and each document's influence on each topic, with room to work on it."""
    return dynamic.memory(corpus, options) + 12 * len(corpus) * options.topics


FAMILY = replace(
    dynamic.FAMILY,
    key="influence",
    title="Influential documents",
    use="Follows themes through time, and finds the documents whose words foretold their later language.",
    paper="Gerrish and Blei (2010), A language-based approach to measuring scholarly impact",
    method=f"{dynamic.METHOD} Influences were then fitted by ridge regression, in turn with those weights.",
    memory=memory,
    fit=fit,
    resume=fit,
)
