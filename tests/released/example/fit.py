"""Finds the likeliest q, and draws the likelihood with matplotlib."""

import json
import sys
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from kalman import Series, read_flow, run_filter

# Half the 95% point of χ² with one degree of freedom.
PLAUSIBLE_DROP = 1.92


def log_likelihoods(flow: Series, ratios: Series) -> Series:
    return np.array([run_filter(flow, q).log_likelihood for q in ratios])


def likeliest(flow: Series, low: float, high: float) -> float:
    """Closes in on the single peak, fivefold in each round."""
    for _ in range(10):
        ratios = np.geomspace(low, high, 11)
        best = 1 + np.argmax(log_likelihoods(flow, ratios[1:-1]))
        low, high = ratios[best - 1], ratios[best + 1]
    return float(np.sqrt(low * high))


def draw(ratios: Series, heights: Series, best: float, path: Path) -> None:
    # A fixed salt and no date make the file the same at each run.
    matplotlib.rcParams.update({"svg.hashsalt": "nile", "font.family": "STIXGeneral", "mathtext.fontset": "stix"})
    figure = Figure(figsize=(5.5, 2.8), layout="constrained")
    axes = figure.subplots()
    axes.semilogx(ratios, heights, color="#0072b2")
    axes.plot(best, 0, "o", color="#0072b2")
    axes.axhline(-PLAUSIBLE_DROP, color="grey", linestyle="dashed", linewidth=1)
    axes.set(xlabel="signal-to-noise ratio $q$", ylabel="log-likelihood, less its peak", xlim=(ratios[0], ratios[-1]))
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    out_dir = Path(json.load(sys.stdin)["out_dir"])
    _, flow = read_flow()
    ratios = np.geomspace(1e-3, 10, 401)
    q = likeliest(flow, ratios[0], ratios[-1])
    best = run_filter(flow, q)
    heights = log_likelihoods(flow, ratios) - best.log_likelihood
    plausible = ratios[heights > -PLAUSIBLE_DROP]
    draw(ratios, heights, q, out_dir / "likelihood.svg")
    values = {"q": q, "noise_variance": best.noise_variance, "q_low": plausible[0], "q_high": plausible[-1]}
    json.dump({"values": values, "images": {"likelihood": "likelihood.svg"}}, sys.stdout)


if __name__ == "__main__":
    main()
