"""Hide some documents, with their links, and find those links again from their words alone."""

import numpy as np
from scipy import sparse

from modeling.families import lda
from modeling.families.relational import RelationalOptions, graph, sampling, suggesting
from modeling.parts.validation import Score, doubt
from modeling.progress import Progress, stage
from modeling.result import TopicFit
from modeling.retrieval import Ranks
from modeling.whole_texts import WholeTexts, held_out

FEWEST_LINKS, MOST_HIDDEN, TOP = 10, 1000, 20
BASELINE, COMMONEST = "LDA followed by regression", "The most linked documents"


def hide(texts: WholeTexts, seed: int) -> tuple[np.ndarray, WholeTexts, sparse.csr_array]:
    """Some linked texts, all the texts without their words, and the links from them to the rest."""
    links = graph.adjacency(texts)
    hidden = held_out(np.diff(links.indptr) > 0, MOST_HIDDEN, seed)
    rest = texts.without(hidden)
    wanted = links[hidden].multiply(rest.lengths > 0).tocsr()
    wanted.eliminate_zeros()
    return hidden, rest, wanted


def tested(texts: WholeTexts, options: RelationalOptions, progress: Progress) -> tuple[list[Score], TopicFit | None]:
    """The scores, and the fit that earned them. There are none where the links are too few to tell anything."""
    hidden, rest, wanted = hide(texts, options.seed)
    known = graph.adjacency(rest)
    if min(wanted.nnz, known.nnz // 2) < FEWEST_LINKS:
        return [], None

    def ranked(fit: TopicFit) -> Ranks:
        network = suggesting.network(rest, fit, 0, options.seed)
        queries = np.sqrt(texts.shares_as_new(fit, hidden)) * network.affinities
        return Ranks.of(queries, network.roots, wanted, bonus=network.bonus)

    alike = lda.LdaOptions(options.topics, options.seed, begin="random")  # This model begins so too.
    plain = ranked(lda.fit(rest.corpus, alike, stage(progress, 0, 0.5)))
    first = sampling.fit(rest, options, stage(progress, 0.5, 1))
    own = ranked(first)
    degrees = np.where(rest.lengths > 0, np.diff(known.indptr), -1.0)
    others = {
        BASELINE: plain,
        COMMONEST: Ranks.of(np.ones((len(hidden), 1)), degrees[:, None], wanted),
    }
    candidates = int(np.count_nonzero(rest.lengths))
    top = min(TOP, max(candidates // 10, 1))
    scores = [
        Score(
            f"Links found in the top {top}",
            f"A first fit was made without {len(hidden):,} of the documents, and then suggested links for each from "
            f"its words alone. This is the part of their {wanted.nnz:,} true links that came in the first {top}."
            + doubt(len(hidden)),
            float(own.found(top).mean()),
            {name: float(ranks.found(top).mean()) for name, ranks in others.items()},
            proportion=True,
        ),
        Score(
            "Mean rank of a true link",
            f"Among {candidates:,} documents, where guessing would give {(candidates + 1) / 2:,.0f}.",
            own.mean,
            {name: ranks.mean for name, ranks in others.items()},
            higher_is_better=False,
        ),
    ]
    return scores, first
