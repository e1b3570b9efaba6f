"""The Kalman filter for a level that takes a random walk and is measured with noise."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Series = NDArray[np.float64]


def read_flow() -> tuple[Series, Series]:
    """The years, and the flow in each."""
    table = np.loadtxt(Path(__file__).parent / "data/nile.csv", delimiter=",", skiprows=1)
    return table[:, 0], table[:, 1]


@dataclass(frozen=True)
class Filtered:
    level: Series
    gain: Series
    surprise: Series  # each measurement but the first, less its forecast

    @property
    def noise_variance(self) -> float:
        """The likeliest σ², given that a surprise has variance σ²/(1 − gain)."""
        return float(np.mean(self.surprise**2 * (1 - self.gain[1:])))

    @property
    def log_likelihood(self) -> float:
        """Of the surprises, at the likeliest σ²."""
        variance = self.noise_variance / (1 - self.gain[1:])
        return float(-np.sum(np.log(2 * np.pi * variance) + self.surprise**2 / variance) / 2)


def run_filter(measured: Series, q: float) -> Filtered:
    """Starts from no knowledge of the level, so that the first measurement has gain 1."""
    level, gain = [measured[0]], [1.0]
    for value in measured[1:]:
        gain.append((gain[-1] + q) / (gain[-1] + q + 1))
        level.append(level[-1] + gain[-1] * (value - level[-1]))
    return Filtered(np.array(level), np.array(gain), measured[1:] - np.array(level[:-1]))
