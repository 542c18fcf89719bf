"""From topic shares to a number or a class. A model's topics and its baseline's are read in this same way."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from modeling.parts.response import expected

PENALTIES = 10 ** np.arange(-3, 2.1, 0.5)
CLASS_PENALTY = 0.1
TRUSTS = np.linspace(0, 1, 41)


@dataclass(frozen=True, eq=False)
class Regression:
    base: np.ndarray  # (outputs,): the scores of a text of which nothing is known
    slopes: np.ndarray  # (topics, outputs)

    @classmethod
    def of(cls, shares: np.ndarray, targets: np.ndarray) -> "Regression":
        """Ridge regression for one column of targets; multinomial logistic regression for several."""
        shares, mean = shares.astype(np.float64), targets.mean(0)
        if targets.shape[1] == 1:
            return cls(mean, _ridge(shares, targets - mean))
        base = np.log(mean + 0.5 / len(targets))
        return cls(base, _logistic(shares, targets, base))

    def coefficients(self, trust: float) -> np.ndarray:
        """Shares add up to 1, so the coefficients can hold the base too."""
        return self.base + trust * self.slopes

    def trust(self, shares: np.ndarray, targets: np.ndarray) -> float:
        """The part of the slopes that best predicts documents which they were not fitted to."""
        moves = shares @ self.slopes
        return float(min(TRUSTS, key=lambda trust: _loss(expected(self.base + trust * moves), targets)))


def _loss(predicted: np.ndarray, targets: np.ndarray) -> float:
    losses = (predicted - targets) ** 2 if targets.shape[1] == 1 else -targets * np.log(predicted + 1e-300)
    return float(losses.sum())


def _ridge(shares: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """With the penalty that generalised cross-validation prefers."""
    mean = shares.mean(0)
    centred = shares - mean
    spreads, directions = np.linalg.eigh(centred.T @ centred)
    gains = directions.T @ (centred.T @ targets)

    def slopes(penalty: float) -> np.ndarray:
        return directions @ (gains / (spreads + penalty)[:, None])

    def risk(penalty: float) -> float:
        free = len(shares) - 1 - (spreads / (spreads + penalty)).sum()
        return _loss(centred @ slopes(penalty), targets) / free**2

    best = slopes(min(PENALTIES, key=risk))
    return best - mean @ best


def _logistic(shares: np.ndarray, targets: np.ndarray, base: np.ndarray) -> np.ndarray:
    shape = shares.shape[1], targets.shape[1]
    scales = 1 / np.sqrt(0.25 * (shares**2).sum(0) + CLASS_PENALTY)[:, None]  # Even curvature takes fewer steps.

    def cost(flat: np.ndarray) -> tuple[float, np.ndarray]:
        slopes = flat.reshape(shape) * scales
        chances = expected(base + shares @ slopes)
        gradient = shares.T @ (chances - targets) + CLASS_PENALTY * slopes
        return _loss(chances, targets) + CLASS_PENALTY / 2 * (slopes**2).sum(), (gradient * scales).ravel()

    return minimize(cost, np.zeros(np.prod(shape)), jac=True, method="L-BFGS-B", tol=1e-7).x.reshape(shape) * scales
