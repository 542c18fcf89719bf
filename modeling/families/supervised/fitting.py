"""Fit without a fifth of the known responses, test on those, and then take them in."""

from dataclasses import dataclass, replace

import numpy as np

from modeling.corpus import Corpus
from modeling.families import lda
from modeling.families.supervised.sampling import MOST_ROWS, SupervisedSampler
from modeling.families.supervised.values import Values
from modeling.family import Start
from modeling.kernels.estimates import sampled
from modeling.kernels.runtime import Spread
from modeling.kernels.schedule import Schedule
from modeling.parts.response import Response, expected
from modeling.parts.validation import Score
from modeling.progress import Progress, stage
from modeling.regression import Regression
from modeling.result import TopicFit
from modeling.sparing import FINISHING_SWEEPS, Spared, continued, taking_in

BASELINE = "LDA, then regression"


@dataclass(frozen=True, eq=False)
class Trial:
    """What one set of topics made of the held-out documents."""

    trust: float
    scores: np.ndarray  # (tested, outputs), at full trust
    predicted: np.ndarray  # (tested,): values


@dataclass(frozen=True, eq=False)
class Fitting:
    corpus: Corpus
    column: str
    values: Values
    topics: int
    seed: int
    pull: float

    def run(self, progress: Progress) -> TopicFit:
        spared = Spared.of(self.corpus, np.isfinite(self.values.known))
        if not spared:
            untried = Trial(1, np.empty(0), np.empty(0))
            return self._finished(self.shaped_topics(self.corpus, progress), np.empty(0, int), untried)
        options = lda.LdaOptions(self.topics, self.seed, begin="random")  # Like for like: this model begins so too.
        comparing = stage(progress, 0, 0.4, "Fitting plain LDA, to compare with")
        plain = self._trial(lda.fit(spared.training, options, comparing), spared)
        first = self.shaped_topics(spared.training, stage(progress, 0.4, 0.87))
        shaped, start = self._trial(first, spared), taking_in(self.corpus, first)
        trace = first.trace
        del first
        whole = self.shaped_topics(self.corpus, stage(progress, 0.87, 1), start)
        del start
        whole = replace(whole, trace=continued(trace, whole.trace), validation=self._scores(spared, shaped, plain))
        return self._finished(whole, spared.rows, shaped)

    def _rated(self, corpus: Corpus) -> np.ndarray:
        return np.flatnonzero(np.isfinite(self.values.known) & (corpus.lengths > 0))

    def shaped_topics(self, corpus: Corpus, progress: Progress, start: Start | None = None) -> TopicFit:
        rows = self._rated(corpus)

        def plan(spread: Spread) -> Schedule:
            response = rows, self.values.targets(rows), self.pull
            sampler = SupervisedSampler(corpus.counts, self.topics, self.seed, spread, *response)
            return Schedule(sampler, progress, FINISHING_SWEEPS if start else None)

        return sampled(corpus, plan, start)

    def _regression_rows(self, corpus: Corpus) -> np.ndarray:
        rows = self._rated(corpus)
        return np.sort(np.random.default_rng(0).permutation(rows)[:MOST_ROWS])

    def _trial(self, fit: TopicFit, spared: Spared) -> Trial:
        rows, targets = self._regression_rows(spared.training), self.values.targets(spared.rows)
        regression = Regression.of(lda.infer(fit, self.corpus.counts[rows]), self.values.targets(rows))
        shares, scores = lda.infer(fit, self.corpus.counts[spared.rows]), np.empty(targets.shape)
        for half in (spared.half, ~spared.half):  # No document has a say in the trust with which it is predicted.
            scores[half] = shares[half] @ regression.coefficients(regression.trust(shares[~half], targets[~half]))
        predicted = self._values(scores, spared.training)
        return Trial(regression.trust(shares, targets), shares @ regression.slopes, predicted)

    def _values(self, scores: np.ndarray, learned: Corpus) -> np.ndarray:
        return scores.argmax(1).astype(np.float64) if self.values.classes else scores[:, 0].clip(*self._bounds(learned))

    def _bounds(self, learned: Corpus) -> tuple[float, float]:
        known = self.values.known[self._rated(learned)]
        return float(known.min()), float(known.max())

    def _finished(self, fit: TopicFit, tested: np.ndarray, trial: Trial) -> TopicFit:
        """Shares are inferred afresh from the words alone. The sampler's own would give each response away."""
        shares, rows = lda.infer(fit, self.corpus.counts), self._regression_rows(self.corpus)
        coefficients = Regression.of(shares[rows], self.values.targets(rows)).coefficients(trial.trust)
        scores = np.vstack([part @ coefficients for part in np.array_split(shares, -(-len(shares) // MOST_ROWS))])
        response = Response(
            column=self.column,
            classes=self.values.classes,
            bounds=list(self._bounds(self.corpus)),
            known=self.values.known,
            predicted=np.where(fit.modelled, self._values(scores, self.corpus), np.nan),
            chances=expected(scores).max(1) if self.values.classes else np.empty(0),
            tested=tested,
            tested_predicted=trial.predicted,
            trust=trial.trust,
            pull=self.pull,
            usual_words=int(np.median(self.corpus.lengths[rows])),
            typical=shares[rows].mean(0, dtype=np.float64),
            coefficients=coefficients,
        )
        return replace(fit, doc_topic=shares, response=response)

    def _scores(self, spared: Spared, shaped: Trial, plain: Trial) -> list[Score]:
        truth, learned = self.values.known[spared.rows], self.values.known[self._rated(spared.training)]
        if self.values.classes:
            guesses = shaped.predicted, plain.predicted, np.bincount(learned.astype(int)).argmax()
            ours, theirs, simple = (float((guess == truth).mean()) for guess in guesses)
            baselines = {BASELINE: theirs, "Always the commonest class": simple}
            return [Score("Classes predicted rightly", spared.sentence, ours, baselines, proportion=True)]
        guesses = shaped.predicted, plain.predicted, learned.mean()
        ours, theirs, simple = (float(np.sqrt(((guess - truth) ** 2).mean())) for guess in guesses)
        return [
            Score(
                "Correlation with the true value",
                f"{spared.sentence} A correlation of 1 is perfect, and 0 is no better than chance.",
                _correlation(shaped.scores[:, 0], truth),
                {BASELINE: _correlation(plain.scores[:, 0], truth)},
            ),
            Score(
                "Typical error",
                "The root mean square of the errors on the same documents, in the column’s own units.",
                ours,
                {BASELINE: theirs, "Always the mean": simple},
                higher_is_better=False,
            ),
        ]


def _correlation(first: np.ndarray, second: np.ndarray) -> float:
    return float(np.corrcoef(first, second)[0, 1]) if first.std() and second.std() else 0.0
