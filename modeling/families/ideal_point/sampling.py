"""Topics that explain both the words of bills and the votes on them."""

from dataclasses import replace

import numpy as np

from modeling.families.ideal_point.ballots import Ballots
from modeling.families.ideal_point.departures import departures
from modeling.families.ideal_point.positions import Positions
from modeling.family import Start
from modeling.kernels.estimates import sampled
from modeling.kernels.runtime import Spread
from modeling.kernels.steering import Steered
from modeling.options import Options
from modeling.parts.spectrum import Spectrum
from modeling.progress import Progress, stage
from modeling.result import TopicFit
from modeling.whole_texts import WholeTexts

FIRST_STEPS, LAST_STEPS = 8, 4  # For the votes, before and after the one that they take in each round of sampling.


class Voted(Steered):
    kept = ()  # The positions are not saved.

    def __init__(
        self,
        texts: WholeTexts,
        positions: Positions,
        options: Options,
        progress: Progress,
        spread: Spread,
        sweeps: int | None,
    ) -> None:
        super().__init__(texts, options, progress, spread, sweeps)
        self._positions = positions

    def gradient(self, means: np.ndarray) -> np.ndarray:
        positions, bills = self._positions, self._positions.ballots.texts
        positions.step()
        voted = means[bills]
        coefficients = positions.regress(voted)
        whiten = np.linalg.cholesky(np.linalg.inv(positions.scatter))
        slopes, gaps = (coefficients @ whiten).astype(np.float32), (positions.bills - positions.expected) @ whiten
        # A few words can move a short text's z̄ far, and the whole gradient would then overshoot.
        give = np.maximum(voted @ slopes**2 - (voted @ slopes) ** 2, 0).sum(1)
        give = give / np.maximum(self.texts.lengths[bills], 1)
        gradient = np.zeros_like(means)
        gradient[bills] = (gaps / (1 + give[:, None])).astype(np.float32) @ slopes.T
        return gradient


def place(
    texts: WholeTexts,
    ballots: Ballots,
    options: Options,
    progress: Progress,
    start: Start | None = None,
    sweeps: int | None = None,
) -> tuple[TopicFit, Positions]:
    """The ideal point topic model, without departures."""
    positions = Positions(ballots, texts.lengths[ballots.texts] > 0, options.seed)
    for done in range(FIRST_STEPS):
        progress(0.1 * done / FIRST_STEPS, "Placing the voters")
        positions.step()
    sampling = stage(progress, 0.1, 1)
    result = sampled(texts.corpus, lambda spread: Voted(texts, positions, options, sampling, spread, sweeps), start)
    shares = texts.shares_in(result)[ballots.texts]
    for _ in range(LAST_STEPS):
        positions.regress(shares)
        positions.step()
    return result, positions


def finish(texts: WholeTexts, result: TopicFit, positions: Positions) -> TopicFit:
    ballots = positions.ballots
    shares, rows = texts.shares_in(result)[ballots.texts], texts.rows[ballots.texts]
    coefficients = positions.regress(shares)
    places, offsets, evidence = departures(ballots, positions.voters, positions.bills, shares)
    spectrum = Spectrum(
        places, positions.errors, rows, positions.bills, positions.scatter, coefficients, shares, offsets, evidence
    )
    return replace(result, spectrum=spectrum)
