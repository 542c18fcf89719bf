"""The dynamic topic model. docs/models/dynamic.md describes the method."""

from dataclasses import dataclass

from modeling import periods
from modeling.corpus import Corpus
from modeling.errors import ModelingError
from modeling.families import lda
from modeling.families.dynamic.timeline import Timeline
from modeling.family import Aim, Family, Options, Start, option
from modeling.progress import Progress
from modeling.result import TopicFit

AUTOMATIC = "automatic"
METHOD = (
    "From an LDA start, Gibbs sampling of topics alternated with Kalman smoothing of their log word "
    "weights towards their posterior mode, with one learned Dirichlet prior over shares for all periods."
)


@dataclass(frozen=True)
class DynamicOptions(Options):
    period: str = option(
        AUTOMATIC,
        "Length of a period",
        "Each topic gets its own words in each period. The automatic length suits the span of the dates.",
        choices=(AUTOMATIC, *periods.UNITS),
    )
    breaks: str | None = option(
        None,
        "Your own periods",
        "Instead of equal periods, the dates on which each new one begins, such as 1861, 1914-07, 1945-05-08.",
    )
    drift: float | None = option(
        None,
        "Drift",
        "How much a word's weight may change from one period to the next: 0.1 is about a tenth, and 0 is not at all. "
        "Leave blank to measure it from the documents.",
        minimum=0,
        maximum=3,
    )

    def timeline(self, corpus: Corpus) -> Timeline:
        return Timeline.of(corpus, None if self.period == AUTOMATIC else self.period, self.breaks)


def fit(corpus: Corpus, options: DynamicOptions, progress: Progress, start: Start | None = None) -> TopicFit:
    progress(0, "Preparing the model")
    from modeling.families.dynamic.estimate import estimate  # Here, so that listing the families does not load numba.
    from modeling.kernels.runtime import cores

    with cores() as spread:
        return estimate(corpus, options, progress, start, spread).result()


def needs_periods(corpus: Corpus, options: DynamicOptions) -> str:
    try:
        options.timeline(corpus)
    except ModelingError as lack:
        return str(lack)
    return ""


def memory(corpus: Corpus, options: DynamicOptions) -> int:
    """That of the LDA it starts from, a copy of the tokens, and four numbers for each word, topic and period."""
    each_period = 16 * len(corpus.vocabulary) * options.topics + 128 * max(options.topics, 256)  # With scratch.
    static = lda.memory(corpus, lda.LdaOptions(topics=options.topics))
    copies = 18 * int(corpus.lengths.sum()) + 4 * len(corpus) * options.topics
    return static + copies + each_period * len(options.timeline(corpus).names)


FAMILY = Family(
    key="dynamic",
    title="Topics whose words change over time",
    use="Follows each theme through the years as its vocabulary changes. The documents need dates.",
    paper="Blei and Lafferty (2006), Dynamic topic models",
    method=METHOD,
    options=DynamicOptions,
    memory=memory,
    fit=fit,
    infer=lda.infer,
    needs=(needs_periods,),
    resume=fit,
    aim=Aim.TIME,
    economy="Use longer periods, fewer topics or a smaller vocabulary.",
)
