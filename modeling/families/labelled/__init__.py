"""Labelled LDA: a topic for each label, and free ones if wanted. docs/models/guided.md describes the method."""

from dataclasses import dataclass

from modeling.corpus import Corpus
from modeling.families import lda
from modeling.families.labelled import cells
from modeling.family import SAMPLING, Aim, Family, Options, option
from modeling.phrasing import quoted
from modeling.progress import Progress
from modeling.result import TopicFit
from modeling.sparing import untested
from modeling.whole_texts import texts_among


@dataclass(frozen=True)
class LabelledOptions(Options):
    labels: str | None = option(
        None,
        "Column of labels",
        "Subjects, tags or codes; a document may have several. Those with none get suggestions.",
        asked=True,
        columns=cells.suitable,
        lacking="It needs a column of labels, such as subjects or tags, and this corpus has none.",
    )
    free_topics: int = option(
        0,
        "Free topics",
        "Topics open to every document, for what no label explains. They leave each label its own words.",
        asked=True,
        minimum=0,
        maximum=1000,
    )
    label_separator: str | None = option(
        None, "Separator of labels", "Leave blank to have semicolons, bars, line breaks and commas recognised."
    )
    min_labelled: int = option(
        5,
        "Fewest documents for a label",
        "A rarer label gets no topic. One learned from under five is little but their words, and could give them away.",
        minimum=1,
    )


def fit(corpus: Corpus, options: LabelledOptions, progress: Progress) -> TopicFit:
    progress(0, "Preparing the model")
    from modeling.families.labelled import fitting  # Loads numba.

    return fitting.fit(corpus, str(options.labels), _read(corpus, options), options.free_topics, options.seed, progress)


def topics_alone(corpus: Corpus, options: LabelledOptions, progress: Progress) -> TopicFit:
    from modeling.families.labelled import fitting

    return fitting.topics_alone(corpus, _read(corpus, options), options.free_topics, options.seed, progress)


def needs_labels(corpus: Corpus, options: LabelledOptions) -> str:
    found = len(_read(corpus, options).labels)
    if found > 1:
        return ""
    return (
        f"It takes two labels that each belong to at least {options.min_labelled:,} documents with words, "
        f"and {options.labels} has {'only one' if found else 'none'}. You can ask for fewer (--min-labelled)."
    )


def remarks(corpus: Corpus, options: LabelledOptions) -> list[str]:
    read, said = _read(corpus, options), []
    modelled, labelled = texts_among(corpus, corpus.lengths > 0), texts_among(corpus, read.labelled)
    if read.commas:
        said.append(
            f"{quoted([read.commas])} is read as one label. "
            "If commas separate labels, give a comma as the separator (--label-separator ,)."
        )
    if read.rare:
        full = len(read.labels) == cells.MOST_LABELS
        why = (
            f"not among the {cells.MOST_LABELS} commonest"
            if full
            else f"on fewer than {options.min_labelled} documents"
        )
        total = len(read.labels) + len(read.rare)
        said.append(f"Labels that are {why} get no topic ({len(read.rare):,} of {total:,}): {quoted(read.rare)}.")
    if labelled < modelled:
        said.append(
            f"Labels{' with a topic' if read.rare else ''} are missing for {modelled - labelled:,} of {modelled:,} "
            "documents. They get suggestions."
        )
    return said + untested(corpus, read.labelled)


def memory(corpus: Corpus, options: LabelledOptions) -> int:
    """As for LDA, with three copies of the corpus, a prior for each document, and a start."""
    topics = len(_read(corpus, options).labels) + options.free_topics
    own = 36 * corpus.counts.nnz + 16 * len(corpus) * (topics + 16) + 8 * len(corpus.vocabulary) * topics
    return lda.memory(corpus, lda.LdaOptions(topics)) + own


def _read(corpus: Corpus, options: LabelledOptions) -> cells.Carried:
    return cells.read(corpus, str(options.labels), options.label_separator or "", options.min_labelled)


FAMILY = Family(
    key="labelled",
    title="A topic for each label (labelled LDA)",
    use="Learns the words of subjects or tags that you already have, and suggests them for documents with none.",
    paper="Ramage, Hall, Nallapati and Manning (2009), Labeled LDA",
    method=(
        f"Inference was by {SAMPLING}, with each document kept to its own labels and any free topics, and the "
        "estimates averaged over late sweeps."
    ),
    aim=Aim.METADATA,
    sized=False,
    options=LabelledOptions,
    needs=(needs_labels,),
    remarks=remarks,
    memory=memory,
    fit=fit,
    topics_alone=topics_alone,
    infer=lda.infer,
    economy="Ask for more documents for a label, or use a smaller vocabulary.",
)
