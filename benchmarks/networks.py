"""The held-out results that the models of links, readers and votes show on their pages, as means over seeds."""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

import modeling
from modeling.families.relational import RelationalOptions, graph, sampling
from modeling.families.relational.testing import TOP, hide
from modeling.progress import silent
from modeling.retrieval import Ranks
from modeling.whole_texts import WholeTexts

TABLES = {"relational": "links", "collaborative": "libraries", "ideal-point": "votes"}
Results = dict[tuple[str, str], float]  # By measure and method.


def as_shown(fit: modeling.TopicFit) -> Results:
    return {
        (score.measure, name): value
        for score in fit.validation
        for name, value in {"This model": score.value, **score.baselines}.items()
    }


def as_in_the_paper(corpus: modeling.Corpus, topics: int, seed: int) -> Results:
    """Links ranked by the relational model's own link function, and by a regression on products of LDA's shares."""
    texts = WholeTexts.of(corpus)
    hidden, rest, wanted = hide(texts, seed)
    known, results = graph.adjacency(rest), {}
    for name, weight in {"Link function": None, "Link function, weight 1": 1, "LDA and regression": 0}.items():
        fit = sampling.fit(rest, RelationalOptions(topics, seed, weight), silent)
        shares = rest.shares_in(fit)
        slopes = graph.strengths(shares, known @ shares, known.nnz // 2)
        if weight == 0:
            pairs = np.transpose(sparse.triu(known).nonzero())
            pairs = np.r_[pairs, np.random.default_rng(seed).choice(np.flatnonzero(rest.lengths), pairs.shape)]
            linked = np.arange(len(pairs)) < len(pairs) / 2
            slopes = LogisticRegression(C=100).fit(shares[pairs].prod(1), linked).coef_[0]
        ranks = Ranks.of(texts.shares_as_new(fit, hidden) * slopes, shares, wanted)
        results |= {(f"Top {TOP}", name): ranks.found(TOP).mean(), ("Mean rank", name): ranks.mean}
    return results


def party_split(fit: modeling.TopicFit) -> Results:
    """The fewest members of the two largest parties that any one cut of the spectrum puts on the wrong side."""
    assert fit.spectrum and fit.corpus.votes
    parties = np.array(fit.corpus.votes.parties)[fit.spectrum.positions.argsort()]
    names, sizes = np.unique(parties, return_counts=True)
    first = parties[np.isin(parties, names[np.argsort(-sizes)[:2]])] == names[sizes.argmax()]
    wrong = np.cumsum(~first) + first.sum() - np.cumsum(first)
    return {("Members on the wrong side", "This model"): min(wrong.min(), len(first) - wrong.max())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", choices=TABLES)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("tables", type=Path, nargs="+")
    parser.add_argument("--topics", type=int, default=20)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--paper", action="store_true", help="for links: also make the paper's own comparison")
    settings = parser.parse_args()
    corpus, runs = modeling.read(settings.corpus, **{TABLES[settings.family]: settings.tables}), defaultdict(list)
    for seed in settings.seeds:
        fit = modeling.fit(corpus, settings.family, topics=settings.topics, seed=seed)
        results = as_shown(fit) | (party_split(fit) if fit.spectrum else {})
        for key, value in (
            results | (as_in_the_paper(corpus, settings.topics, seed) if settings.paper else {})
        ).items():
            runs[key].append(value)
    for (measure, name), values in runs.items():
        print(f"{measure}: {name}: {np.mean(values):.4g} ({', '.join(f'{each:.4g}' for each in values)})")


if __name__ == "__main__":
    main()
