"""The ideal point topic model, with issue-adjusted ideal points. docs/models/networks.md describes the method."""

import numpy as np

from modeling.corpus import Corpus
from modeling.families import lda
from modeling.families.ideal_point.ballots import Ballots
from modeling.family import SAMPLING, Aim, Family, Start
from modeling.machine import plain_blas
from modeling.options import Options
from modeling.progress import Progress
from modeling.result import TopicFit
from modeling.whole_texts import WholeTexts

FEWEST_VOTERS = FEWEST_BILLS = 3


def fit(corpus: Corpus, options: Options, progress: Progress, start: Start | None = None) -> TopicFit:
    progress(0, "Preparing the model")
    from modeling.families.ideal_point import fitting  # Loads numba.

    with plain_blas():
        return fitting.run(WholeTexts.of(corpus), options, progress, start)


def topics_alone(corpus: Corpus, options: Options, progress: Progress) -> TopicFit:
    from modeling.families.ideal_point import sampling

    texts = WholeTexts.of(corpus)
    with plain_blas():
        return sampling.place(texts, Ballots.of(texts), options, progress)[0]


def needs_votes(corpus: Corpus, options: Options) -> str:
    if not (votes := corpus.votes):
        return "This model needs votes on the documents. Add them to the corpus under “Links, readers and votes”."
    texts = WholeTexts.of(corpus)
    bills = texts.of_row[votes.document]
    ayes, all_votes = np.bincount(bills, votes.yes, len(texts)), np.bincount(bills, minlength=len(texts))
    if len(votes.voters) < FEWEST_VOTERS or np.count_nonzero(all_votes * texts.lengths) < FEWEST_BILLS:
        return (
            f"This model needs votes by at least {FEWEST_VOTERS} voters, on {FEWEST_BILLS} documents that have words."
        )
    return "" if ((ayes > 0) & (ayes < all_votes)).any() else "Every vote was unanimous, so nothing sets voters apart."


def remarks(corpus: Corpus, options: Options) -> list[str]:
    assert corpus.votes
    consequence = "Such votes place the voters, but say nothing of the topics."
    return WholeTexts.of(corpus).wordless(corpus.votes.document, "with votes", consequence)


def memory(corpus: Corpus, options: Options) -> int:
    """Beside LDA's: a few tables of texts and of voters by topics, and copies of the votes."""
    voters, votes = (len(corpus.votes.voters), len(corpus.votes)) if corpus.votes else (0, 0)
    plain = lda.memory(corpus, lda.LdaOptions(options.topics))
    return plain + 60 * votes + (40 * len(corpus) + 16 * voters) * options.topics


FAMILY = Family(
    key="ideal-point",
    title="Topics with votes",
    use="For bills or motions with recorded votes. It puts voters and topics on one spectrum, and predicts new votes.",
    paper=(
        "Gerrish and Blei (2011), Predicting legislative roll calls from text; "
        "and (2012), How they vote: issue-adjusted models of legislative behavior"
    ),
    method=(
        f"The topics were found by {SAMPLING}, in turn with posterior modes of the voters’ positions and of the "
        "documents’ polarity and popularity. Departures on each topic were then fitted under a Laplace prior."
    ),
    options=Options,
    memory=memory,
    fit=fit,
    infer=lda.infer,
    needs=(needs_votes,),
    resume=fit,
    topics_alone=topics_alone,
    aim=Aim.NETWORKS,
    remarks=remarks,
)
