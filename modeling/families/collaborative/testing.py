"""Hide a part of the libraries, and see how much of it comes back among the recommendations."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from modeling.families.collaborative.fitting import Model, Penalties, factorise
from modeling.parts.validation import Score, doubt
from modeling.progress import Progress, silent, stage
from modeling.retrieval import Ranks
from modeling.whole_texts import HELD_OUT_PART, held_out

FEWEST_READERS, MOST_READERS, TOP = 10, 2000, 50
TOPICS_ALONE, READERS_ALONE, COMMONEST = "LDA alone", "Matrix factorisation alone", "The most read documents"
# Each model tries its own on a part of what it may learn from. The first serves where that is too little.
OWN_PENALTIES = Penalties(10.0, 0.3), Penalties(1.0, 0.1), Penalties(1.0, 3.0)
PLAIN_PENALTIES = tuple(Penalties(each, each, anchored=False) for each in (1.0, 0.4, 2.0))
TRIAL_ROUNDS = 7
FIRST_SPREAD = 0.1  # Of the random factors from which plain matrix factorisation starts.


@dataclass(frozen=True, eq=False)
class Quiz:
    """Some readers, each of whom keeps hidden texts among these."""

    readers: np.ndarray
    texts: np.ndarray
    wanted: sparse.csr_array  # (readers, texts), as is `owned`
    owned: sparse.csr_array

    @classmethod
    def of(cls, known: sparse.csr_array, hidden: sparse.csr_array, texts: np.ndarray, seed: int) -> "Quiz | None":
        able = (np.diff(hidden[:, texts].indptr) > 0) & (np.diff(known.indptr) > 0)
        readers = np.random.default_rng(seed).permutation(np.flatnonzero(able))[:MOST_READERS]
        enough = len(readers) >= FEWEST_READERS
        return cls(readers, texts, hidden[readers][:, texts], known[readers][:, texts]) if enough else None

    @property
    def top(self) -> int:
        return min(TOP, max(len(self.texts) // 10, 1))

    def ranks(self, model: Model) -> Ranks:
        return Ranks.of(model[0][self.readers], model[1][self.texts], self.wanted, self.owned)

    def recall(self, model: Model) -> float:
        return self.ranks(model).recall(self.top)

    def merit(self, model: Model) -> float:
        """Recall at every length of list up to the top, since a page shows only the head of one."""
        ranks = self.ranks(model)
        return sum(ranks.recall(length) / length for length in range(1, self.top + 1))

    def score(self, among: str, meaning: str, own: Model, baselines: dict[str, Model]) -> Score:
        others = {name: self.recall(model) for name, model in baselines.items()}
        meaning += doubt(len(self.readers))
        return Score(f"Recall in the top {self.top}{among}", meaning, self.recall(own), others, proportion=True)


def tested(
    libraries: sparse.csr_array, shares: np.ndarray, seed: int, progress: Progress
) -> tuple[Penalties, list[Score]]:
    """The penalties that suit these libraries, and their scores on entries that had no part in the choice."""
    random = np.random.default_rng(seed)
    unread = held_out(shares.sum(1) > 0, len(shares), seed)
    known, hidden = split(libraries, unread, random)
    read = np.unique(known.indices)
    inner, spared = split(known, unread, random)
    trial, of_read = Quiz.of(inner, spared, read, seed), Quiz.of(known, hidden, read, seed)
    if not of_read:
        return OWN_PENALTIES[0], []

    def best(start: np.ndarray, choices: tuple[Penalties, ...], part: Progress) -> tuple[Penalties, Model]:
        merits = []
        for done, each in enumerate(choices):
            trying = stage(part, 0.6 * done / len(choices), 0.6 * (done + 1) / len(choices))
            merits.append(trial.merit(factorise(inner, start, each, trying, TRIAL_ROUNDS)) if trial else 0)
        chosen = choices[int(np.argmax(merits))]
        return chosen, factorise(known, start, chosen, stage(part, 0.6, 1))

    penalties, own = best(shares, OWN_PENALTIES, stage(progress, 0, 0.5))
    noise = FIRST_SPREAD * random.standard_normal(shares.shape, np.float32)
    _, factors = best(noise, PLAIN_PENALTIES, stage(progress, 0.5, 1))
    plain = factorise(known, shares, Penalties(1.0, np.inf), silent, rounds=0)
    commonest = np.ones((known.shape[0], 1), np.float32), known.sum(0).astype(np.float32)[:, None]

    meaning = (
        "A second fit was made without a part of what readers keep. This is how much of a reader’s hidden reading "
        f"came among their first {of_read.top} recommendations, out of {len(read):,} documents."
    )
    scores = [of_read.score("", meaning, own, {TOPICS_ALONE: plain, READERS_ALONE: factors, COMMONEST: commonest})]
    if of_unread := Quiz.of(known, hidden, unread, seed):
        meaning = (
            f"The same among {len(unread):,} documents whose readers were all hidden. Factorisation can only guess."
        )
        baselines = {TOPICS_ALONE: plain, READERS_ALONE: commonest}  # Which scores them all alike.
        scores.append(of_unread.score(", for unread documents", meaning, own, baselines))
    return penalties, scores


def split(
    libraries: sparse.csr_array, unread: np.ndarray, random: np.random.Generator
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """The entries to learn from, and those to hide. Only the texts that are to be `unread` lose every reader."""
    readers, texts = libraries.nonzero()
    hidden, order = random.random(len(texts)) < 1 / HELD_OUT_PART, random.permutation(len(texts))
    hidden[order[np.unique(texts[order], return_index=True)[1]]] = False
    hidden |= np.isin(texts, unread)

    def part(kept: np.ndarray) -> sparse.csr_array:
        return sparse.csr_array((libraries.data[kept], (readers[kept], texts[kept])), shape=libraries.shape)

    return part(~hidden), part(hidden)
