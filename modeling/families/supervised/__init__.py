"""Supervised LDA: topics shaped to predict a number or a class. docs/models/guided.md describes the method."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from modeling.corpus import Corpus
from modeling.families import lda
from modeling.families.supervised import values
from modeling.family import SAMPLING, Aim, Family, Options, option
from modeling.machine import plain_blas
from modeling.phrasing import counted, quoted
from modeling.progress import Progress
from modeling.result import TopicFit
from modeling.sparing import untested
from modeling.whole_texts import texts_among

if TYPE_CHECKING:
    from modeling.families.supervised.fitting import Fitting

FEWEST_KNOWN = 10
# A response's pull is as strong as this many words allow. Stronger, it would only memorise short documents.
WORDS_PER_PULL, MOST_PULL = 8, 20


@dataclass(frozen=True)
class SupervisedOptions(Options):
    response: str | None = option(
        None,
        "Column to predict",
        "A number, such as a rating, or a class, such as a party. Documents that lack it get a prediction.",
        asked=True,
        columns=values.suitable,
        lacking="It needs a column of numbers or classes, such as ratings or parties, and this corpus has none.",
    )
    response_kind: str = option(
        values.AUTOMATIC,
        "Read the column as",
        "Three or more different numbers are read as a number. Choose “class” if they are only codes.",
        choices=values.KINDS,
    )
    pull: float | None = option(
        None,
        "Pull of the column",
        "How hard the column shapes the topics. Leave blank for a pull that suits the documents’ length.",
        minimum=0,
        maximum=100,
    )


def fit(corpus: Corpus, options: SupervisedOptions, progress: Progress) -> TopicFit:
    progress(0, "Preparing the model")
    with plain_blas():
        return _fitting(corpus, options).run(progress)


def topics_alone(corpus: Corpus, options: SupervisedOptions, progress: Progress) -> TopicFit:
    with plain_blas():
        return _fitting(corpus, options).shaped_topics(corpus, progress)


def needs_values(corpus: Corpus, options: SupervisedOptions) -> str:
    read = _read(corpus, options)
    known = read.known[np.isfinite(read.known)]
    if texts_among(corpus, np.isfinite(read.known)) >= FEWEST_KNOWN and known.min() < known.max():
        return ""
    wanted = "a number" if options.response_kind == values.NUMBER else "a number, or a class that five of them share"
    return f"At least {FEWEST_KNOWN} documents with words need {wanted} in {options.response}, and not all the same."


def remarks(corpus: Corpus, options: SupervisedOptions) -> list[str]:
    read, name = _read(corpus, options), options.response
    known, unused = np.isfinite(read.known), sum(read.unused.values())
    modelled, said = texts_among(corpus, corpus.lengths > 0), []
    if read.unused:
        why = "too rare a class to learn" if read.classes else "no number, or one in another unit"
        where = counted(unused, "document")
        said.append(f"In {where}, {name} holds {why}, and is taken as missing: {quoted(read.unused)}.")
    if missing := modelled - texts_among(corpus, known):
        said.append(f"{name} is missing for {missing:,} of {modelled:,} documents. They get a prediction.")
    distinct = np.unique(read.known[known])
    coded = not read.classes and len(distinct) <= 10 and not (distinct % 1).any()
    if coded and options.response_kind == values.AUTOMATIC:
        said.append(
            f"{name} is read as a number from {distinct[0]:g} to {distinct[-1]:g}. "
            "If its values are only codes, read it as a class (--response-kind class)."
        )
    return said + untested(corpus, known)


def memory(corpus: Corpus, options: SupervisedOptions) -> int:
    """As for LDA, with a copy of the corpus, a tilt, a start, and the responses."""
    outputs = len(_read(corpus, options).classes) or 1
    own = 12 * corpus.counts.nnz + len(corpus) * (16 * (options.topics + 16) + 32 * outputs)
    return lda.memory(corpus, lda.LdaOptions(options.topics)) + own + 8 * len(corpus.vocabulary) * options.topics


def _fitting(corpus: Corpus, options: SupervisedOptions) -> "Fitting":
    from modeling.families.supervised.fitting import Fitting  # Loads numba.

    read = _read(corpus, options)
    usual = float(np.clip(np.median(corpus.lengths[np.isfinite(read.known)]) / WORDS_PER_PULL, 1, MOST_PULL))
    pull = usual if options.pull is None else options.pull
    return Fitting(corpus, str(options.response), read, options.topics, options.seed, pull)


def _read(corpus: Corpus, options: SupervisedOptions) -> values.Values:
    return values.read(corpus, str(options.response), options.response_kind)


FAMILY = Family(
    key="supervised",
    title="Topics that predict (supervised LDA)",
    use="Finds the themes that go with a rating, a party or another column, and predicts it where it is missing.",
    paper="Blei and McAuliffe (2007), Supervised topic models",
    method=(
        f"Inference was by {SAMPLING}, with the response’s variance held fixed and its term refreshed once a sweep. "
        "Shares were then inferred from the words alone, and the coefficients were refitted to them and shrunk to "
        "suit held-out documents."
    ),
    aim=Aim.METADATA,
    options=SupervisedOptions,
    needs=(needs_values,),
    remarks=remarks,
    memory=memory,
    fit=fit,
    topics_alone=topics_alone,
    infer=lda.infer,
)
