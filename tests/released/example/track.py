"""Filters the record at one value of q, and describes a plot for companion to draw."""

import json
import sys

import numpy as np

from kalman import read_flow, run_filter


def main() -> None:
    q = json.load(sys.stdin)["params"]["q"]
    if q < 0:
        sys.exit("q is a ratio of variances, so it cannot be negative")
    years, flow = read_flow()
    filtered = run_filter(flow, q)
    margin = 2 * np.sqrt(filtered.noise_variance * filtered.gain)

    x, level = years.tolist(), filtered.level
    plot = {
        "x": {"label": "year"},
        "y": {"label": "flow ($10^8$ m³)", "range": [400, 1500]},
        "layers": [
            {"mark": "band", "x": x, "low": (level - margin).tolist(), "high": (level + margin).tolist()},
            {"mark": "line", "x": x, "y": level.tolist(), "label": "estimated level", "color": "blue"},
            {"mark": "points", "x": x, "y": flow.tolist(), "label": "measured flow", "color": "grey"},
        ],
    }
    values = {"last_gain": filtered.gain[-1], "forecast_error": np.sqrt(np.mean(filtered.surprise**2))}
    json.dump({"values": values, "plots": {"level": plot}}, sys.stdout)


if __name__ == "__main__":
    main()
