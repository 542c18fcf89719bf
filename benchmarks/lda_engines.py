"""Each engine's LDA, at its defaults on all cores. Run as a program, this makes one measurement and saves it.

An engine takes the counts, topics, seed and sweeps, and yields (sweeps, topic-word matrix, meter) at each point that it
can be scored. Turning the counts into a peer's own input is not timed; ours is timed from the counts.
"""

import gzip
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy import sparse

import modeling
from benchmarks.measure import OURS, Meter
from modeling.machine import threads

SWEEPS = (300, 500, 1000)
SWEEPS_PER_PASS = 100  # gensim makes 3, 5 and 10 passes.
Stops = Iterator[tuple[int, np.ndarray, Meter]]


def run_topicarium(counts: sparse.csr_array, topics: int, seed: int, sweeps: int) -> Stops:
    corpus = modeling.Corpus.from_counts(counts, map(str, range(counts.shape[1])))
    warm_up()
    meter = Meter()
    with meter.timing():
        fit = modeling.fit(corpus, "lda", topics=topics, seed=seed)
    yield fit.trace.steps[-1], fit.topic_word, meter


def warm_up() -> None:
    """Load or compile the kernels."""
    modeling.fit(modeling.Corpus.from_counts(np.eye(2), "ab"), "lda", topics=2, begin="anchors")


def run_tomotopy(counts: sparse.csr_array, topics: int, seed: int, sweeps: int) -> Stops:
    import tomotopy

    meter, model = Meter(), tomotopy.LDAModel(k=topics, seed=seed)
    for words in word_lists(counts):
        model.add_doc(words)
    # Its results are read out, untimed, so that its memory holds what ours does.
    doc_topic, topic_word = (
        np.zeros(shape, np.float32) for shape in ((len(model.docs), topics), (topics, counts.shape[1]))
    )
    for stop in SWEEPS[: SWEEPS.index(sweeps) + 1]:
        with meter.timing():
            model.train(stop - model.global_step, workers=threads())
        columns = np.array(list(model.used_vocabs), int)
        for topic, weights in enumerate(topic_word):
            weights[columns] = model.get_topic_word_dist(topic)
        for shares, document in zip(doc_topic, model.docs, strict=True):
            shares[:] = document.get_topic_dist()
        yield stop, topic_word, meter


def run_topica(counts: sparse.csr_array, topics: int, seed: int, sweeps: int) -> Stops:
    import topica

    corpus = topica.Corpus.from_documents(list(word_lists(counts)))
    meter, model = Meter(), topica.LDA(topics, seed=seed, num_threads=threads())
    with meter.timing():
        model.fit(corpus, iters=sweeps, progress=False)
    topic_word = np.zeros((topics, counts.shape[1]), np.float32)
    topic_word[:, np.array(model.vocabulary, int)] = model.topic_word
    yield sweeps, topic_word, meter


def run_gensim(counts: sparse.csr_array, topics: int, seed: int, sweeps: int) -> Stops:
    from gensim.matutils import Sparse2Corpus
    from gensim.models import LdaMulticore

    corpus, meter = list(Sparse2Corpus(sparse.csr_matrix(counts), documents_columns=False)), Meter()
    words = {word: str(word) for word in range(counts.shape[1])}
    with meter.timing():
        model = LdaMulticore(corpus, topics, words, threads(), passes=sweeps // SWEEPS_PER_PASS, random_state=seed)
    yield sweeps, model.get_topics(), meter


def run_mallet(counts: sparse.csr_array, topics: int, seed: int, sweeps: int) -> Stops:
    """With its priors optimised, as its guide advises."""
    with tempfile.TemporaryDirectory() as folder:

        def mallet(command: str) -> None:
            subprocess.run(["mallet", *command.split()], cwd=folder, check=True, capture_output=True)

        Path(folder, "texts").write_text("".join(f"d x {' '.join(words)}\n" for words in word_lists(counts)))
        mallet(r"import-file --input texts --output corpus --keep-sequence --token-regex \d+")
        meter = Meter()
        with meter.timing():
            mallet(
                f"train-topics --input corpus --num-topics {topics} --num-iterations {sweeps} --random-seed {seed} "
                f"--num-threads {threads()} --optimize-interval 10 --output-state state.gz"
            )
        state = np.loadtxt(Path(folder, "state.gz"), int, usecols=(5, 4))
        with gzip.open(Path(folder, "state.gz"), "rt") as lines:
            beta = next(float(line.split(":")[1]) for line in lines if line.startswith("#beta"))
    topic_word = np.full((topics, counts.shape[1]), beta)
    np.add.at(topic_word, tuple(state.T), 1)
    yield sweeps, topic_word, meter


def word_lists(counts: sparse.csr_array) -> Iterator[list[str]]:
    for first, end in pairwise(counts.indptr):
        yield [str(word) for word in np.repeat(counts.indices[first:end], counts.data[first:end]).tolist()]


ENGINES = {
    OURS: run_topicarium,
    "tomotopy": run_tomotopy,
    "topica": run_topica,
    "gensim": run_gensim,
    "mallet": run_mallet,
}
IN_OTHER_PROCESSES = {"gensim", "mallet"}


def installed() -> list[str]:
    """The peers that can be run here."""
    return [name for name in ENGINES if name != OURS and (find_spec(name) or shutil.which(name))]


def main(folder: Path, engine: str, topics: int, seed: int, sweeps: int) -> None:
    stops = []
    for stop, topic_word, meter in ENGINES[engine](sparse.load_npz(folder / "train.npz"), topics, seed, sweeps):
        stops.append(
            (stop, meter.seconds, None if engine in IN_OTHER_PROCESSES else meter.megabytes, meter.disturbance)
        )
        np.save(folder / f"{stop}.npy", topic_word)
    (folder / "stops.json").write_text(json.dumps(stops))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], *map(int, sys.argv[3:]))
