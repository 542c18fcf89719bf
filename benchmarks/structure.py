"""Do `correlated` and `hdp` predict held-out words as well as our LDA with as many topics?"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

import modeling
from benchmarks.contests import plain_corpus
from benchmarks.corpora import split
from modeling import families
from modeling.analysis.coherence import npmi
from modeling.analysis.predictive import predictive


def own_completion(fit: modeling.TopicFit, test: sparse.csr_array) -> float:
    """Half of each document given the other half, with the model's own prior and inference."""
    shown = np.random.default_rng(0).binomial(test.data, 0.5)
    seen = sparse.csr_array((shown, test.indices, test.indptr), shape=test.shape)
    hidden, shares = (test - seen).tocoo(), families.infer(fit, seen)
    shares[~shares.any(1)] = fit.shares
    chances = np.einsum("ik,ik->i", shares[hidden.row], fit.topic_word.T[hidden.col])
    return float(hidden.data @ np.log(chances) / hidden.sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="gzipped JSON Lines with a `text` field")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    settings = parser.parse_args()
    train, test = split(settings.corpus)
    corpus = plain_corpus(train)
    print("| Model | Seed | Topics | Own inference | Topics alone | NPMI |\n" + "|---" * 6 + "|")
    for seed in settings.seeds:
        size: dict[str, Any] = {}  # That which the HDP finds.
        for key in ("hdp", "lda", "correlated"):
            alike: dict[str, Any] = {"begin": "random"} if key == "lda" else {}  # As the others do.
            fit = modeling.fit(corpus, key, seed=seed, **size, **alike)
            size["topics"] = len(fit.topic_word)
            scores = own_completion(fit, test), predictive(fit.topic_word, test), npmi(fit.topic_word, train).mean()
            print(f"| {key} | {seed} | {size['topics']} | {' | '.join(f'{each:.3f}' for each in scores)} |", flush=True)


if __name__ == "__main__":
    main()
