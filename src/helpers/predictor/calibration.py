"""Make probabilities mean what they say, and choose where to cut. Both are fitted on held-out texts."""

from dataclasses import dataclass

import numpy as np

PRIOR = 2.0  # pulls the fit towards no change, which matters only when there are very few texts


@dataclass(frozen=True)
class Calibration:
    """Platt's scaling, for any number of labels: stretch the log-probabilities, and shift each label's."""

    stretch: float = 1.0
    shifts: tuple[float, ...] = (0.0,)

    def apply(self, probabilities: np.ndarray) -> np.ndarray:
        logits = self.stretch * np.log(probabilities.astype(float).clip(1e-30)) + self.shifts
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)


def fit_calibration(probabilities: np.ndarray, labels: np.ndarray) -> Calibration:
    from scipy.optimize import minimize  # slow to import, and scoring does not need it

    def calibration(values: np.ndarray) -> Calibration:
        # A positive stretch keeps the texts in the model's order.
        return Calibration(float(np.exp(values[0])), tuple(values[1:].tolist()))

    def loss(values: np.ndarray) -> float:
        of_gold = calibration(values).apply(probabilities)[np.arange(len(labels)), labels]
        return -np.log(of_gold.clip(1e-30)).sum() + PRIOR / 2 * (values**2).sum()

    size = 1 + probabilities.shape[1]
    return calibration(minimize(loss, np.zeros(size), bounds=[(-5, 5)] * size).x)


def fit_threshold(probability: np.ndarray, labels: np.ndarray) -> float:
    """Half of the best F1 that any cut gets.

    Flagging one more text raises the expected F1 exactly when its calibrated probability exceeds half of that F1.
    The peak's height is much less noisy than its position, so this is steadier than taking the best cut itself.
    """
    if not labels.any():
        return 0.5
    found = labels[np.argsort(-probability, kind="stable")].cumsum()
    f1 = 2 * found / (np.arange(1, len(labels) + 1) + labels.sum())
    return round(float(f1.max()) / 2, 4)


def agreement(before: np.ndarray, after: np.ndarray, threshold: float) -> float:
    """The share of decisions that can be expected to stay the same when the probabilities change like this.

    Whether a text lies right at the threshold is luck. So this averages over cuts among the nearest fifth of the texts.
    """
    cuts = threshold + np.quantile(np.abs(before - threshold), 0.2) * np.linspace(-1, 1, 201)[:, None]
    return float(((before >= cuts) == (after >= cuts)).mean())
