"""Voters' positions x, and bills' polarity a and popularity b, where the log odds of a yes are x × a + b.

x has a standard normal prior. (a, b) is normal about a regression on the bill's topics.
"""

import numpy as np
from scipy import sparse

from modeling.families.ideal_point.ballots import Ballots
from modeling.kernels.runtime import kernel
from modeling.regression import Regression

FIRST_VARIANCE = 4.0  # Of a and b. It also counts as one bill's worth of evidence on their scatter.
POWER_STEPS = 20


class Positions:
    """Call `step` and `regress` in turn."""

    def __init__(self, ballots: Ballots, worded: np.ndarray, seed: int) -> None:
        """`worded` tells which bills have words, and so topics."""
        self.ballots, self._worded = ballots, worded
        self.voters, self.errors = _leading_contrast(ballots, seed), np.ones(ballots.voters)
        self.bills, self.expected = np.zeros((2, len(worded), 2))
        self.scatter = FIRST_VARIANCE * np.eye(2)
        self._uncertainty = np.zeros((2, 2))

    def step(self) -> None:
        """One Newton step for every bill, and then for every voter."""
        ballots, precision = self.ballots, np.linalg.inv(self.scatter)
        sums = self._sums(ballots.bill, len(self.bills), self.voters[ballots.voter])
        covariances = np.linalg.inv(sums[:, [2, 3, 3, 4]].reshape(-1, 2, 2) + precision)
        moves = np.einsum("bij,bj->bi", covariances, sums[:, :2] - (self.bills - self.expected) @ precision)
        self.bills += moves * _safe_part(np.abs(moves) @ [np.abs(self.voters).max(), 1])[:, None]
        self._uncertainty = covariances.mean(0)

        sums = self._sums(ballots.voter, ballots.voters, self.bills[ballots.bill, 0])
        moves = (sums[:, 0] - self.voters) / (sums[:, 2] + 1)
        self.voters += moves * _safe_part(np.abs(moves) * np.abs(self.bills[:, 0]).max())
        self.errors = 1 / np.sqrt(sums[:, 2] + 1)
        self._standardise()

    def regress(self, shares: np.ndarray) -> np.ndarray:
        """Make the bills' prior follow from their shares. Returns the coefficients η, (topics, 2)."""
        values, known = self.bills[self._worded], shares[self._worded]
        coefficients = np.hstack([Regression.of(known, values[:, [column]]).coefficients(1) for column in range(2)])
        self.expected[:] = values.mean(0)
        self.expected[self._worded] = known @ coefficients
        gaps = self.bills - self.expected
        free = max(len(gaps) - shares.shape[1], len(gaps) / 2)  # New bills lie further off than fitted ones.
        self.scatter = (gaps.T @ gaps + FIRST_VARIANCE * np.eye(2)) / (free + 1) + self._uncertainty
        return coefficients

    def _sums(self, owner: np.ndarray, owners: int, slopes: np.ndarray) -> np.ndarray:
        sums, ballots = np.zeros((owners, 5)), self.ballots
        _derivatives(ballots.voter, ballots.bill, ballots.yes, self.voters, self.bills, owner, slopes, sums)
        return sums

    def _standardise(self) -> None:
        """Votes fix neither the middle of the spectrum nor its scale or direction. Most voters go on the left."""
        middle = self.voters.mean()
        scale = np.sqrt(self.voters.var() + (self.errors**2).mean()) * (1 if np.median(self.voters) <= middle else -1)
        change = np.array([[scale, middle], [0, 1]])
        self.voters, self.errors = (self.voters - middle) / scale, self.errors / abs(scale)
        self.bills, self.expected = self.bills @ change, self.expected @ change
        self.scatter, self._uncertainty = change.T @ self.scatter @ change, change.T @ self._uncertainty @ change


def _safe_part(reach: np.ndarray) -> np.ndarray:
    """The part of a Newton step that is sure to improve a logistic fit, if it moves no log odds by more than `reach`.

    See Bach (2010), Self-concordant analysis for logistic regression.
    """
    return np.log1p(reach + 1e-12) / (reach + 1e-12)


def _leading_contrast(ballots: Ballots, seed: int) -> np.ndarray:
    """The first principal component of the votes: a start from which no group of voters ends on the wrong side."""
    ayes = np.bincount(ballots.bill, ballots.yes) / np.bincount(ballots.bill)
    shape = ballots.voters, len(ayes)
    votes = sparse.csr_array((ballots.yes - ayes[ballots.bill], ballots.bill, ballots.starts), shape=shape)
    places = np.random.default_rng(seed).standard_normal(ballots.voters)
    for _ in range(POWER_STEPS):
        places = votes @ (votes.T @ places)
        places /= places.std() or 1
    return places


@kernel
def _derivatives(
    voter: np.ndarray,
    bill: np.ndarray,
    yes: np.ndarray,
    voters: np.ndarray,
    bills: np.ndarray,
    owner: np.ndarray,
    slopes: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Add to each vote's owner the gradient and the curvature of its log likelihood, by a slope and an intercept."""
    for vote in range(len(yes)):
        chance = 1 / (1 + np.exp(-voters[voter[vote]] * bills[bill[vote], 0] - bills[bill[vote], 1]))
        surprise, weight, slope, own = yes[vote] - chance, chance * (1 - chance), slopes[vote], owner[vote]
        sums[own, 0] += surprise * slope
        sums[own, 1] += surprise
        sums[own, 2] += weight * slope * slope
        sums[own, 3] += weight * slope
        sums[own, 4] += weight
