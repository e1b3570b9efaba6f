"""A plot for each mark. The argument names the function that makes the findings."""

import datetime
import json
import math
import random
import statistics
import sys
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]


def spaced(start: float, stop: float, count: int) -> list[float]:
    return [start + (stop - start) * index / (count - 1) for index in range(count)]


def plot(x: str, y: str, *layers: Json, **keys: Any) -> Json:
    return {"x": {"label": x}, "y": {"label": y}, "layers": layers} | keys


def mean_of(count: int, generator: random.Random) -> float:
    """Of exponential samples, each with mean 1 and variance 1."""
    return statistics.fmean(generator.expovariate(1) for _ in range(count))


def sampling(n: int) -> Json:
    generator = random.Random(1)
    means = [mean_of(n, generator) for _ in range(2000)]
    x = spaced(0, 4, 161)
    normal = statistics.NormalDist(1, 1 / math.sqrt(n))
    histogram = plot(
        "mean of $n$ waiting times",
        "density",
        {"mark": "histogram", "label": "simulated", "x": means, "density": True},
        {"label": "normal limit", "x": x, "y": [normal.pdf(at) for at in x]},
    )
    histogram["x"]["range"], histogram["y"]["range"] = [0, 4], [0, 1.6]
    sizes = [size for size in (n, 4 * n, 16 * n) for _ in range(100)]
    groups = [f"${size // n}n$".replace("$1n", "$n") for size in sizes]
    box = plot("sample size", "mean", {"mark": "box", "x": groups, "y": [mean_of(size, generator) for size in sizes]})
    return {"plots": {"histogram": histogram, "box": box}}


def errors() -> Json:
    generator = random.Random(2)
    sizes = [2**power for power in range(3, 11)]
    means = [mean_of(size, generator) for size in sizes]
    reach = [1 / math.sqrt(size) for size in sizes]
    axis = {"label": "sample size", "scale": "log"}
    bars = {
        "low": [m - r for m, r in zip(means, reach, strict=True)],
        "high": [*map(sum, zip(means, reach, strict=True))],
    }
    points = plot("", "mean", {"mark": "points", "x": sizes, "y": means} | bars, {"mark": "rule", "y": [1]})
    steps = list(range(201))
    walk = [0]
    for _ in steps[1:]:
        walk.append(walk[-1] + generator.choice([-1, 1]))
    spread = [2 * math.sqrt(step) for step in steps]
    band = plot(
        "step $t$",
        "position",
        {"mark": "band", "label": r"$\pm 2\sqrt{t}$", "x": steps, "low": [-it for it in spread], "high": spread},
        {"label": "a random walk", "x": steps, "y": walk},
    )
    return {"plots": {"points": points | {"x": axis}, "band": band}}


def counts(trials: int) -> Json:
    """Successes in `trials` tries when two are expected."""
    k, chance = list(range(8)), 2 / trials
    binomial = [math.comb(trials, it) * chance**it * (1 - chance) ** (trials - it) for it in k]
    poisson = [math.exp(-2) * 2**it / math.factorial(it) for it in k]
    bars = plot(
        "successes $k$",
        "probability",
        {"mark": "bars", "label": "binomial", "x": k, "y": binomial},
        {"mark": "bars", "label": "Poisson", "x": k, "y": poisson},
    )
    bars["y"]["range"] = [0, 0.4]
    # Hardy and Weinberg's proportions.
    alleles = {"rare allele": 0.1, "common allele": 0.3, "even odds": 0.5}
    rows = [[name, p * p, 2 * p * (1 - p), (1 - p) ** 2] for name, p in alleles.items()]
    return {"plots": {"bars": bars}, "tables": {"genotypes": {"columns": ["case", "AA", "Aa", "aa"], "rows": rows}}}


def loss(x: float, y: float) -> float:
    return (x * x - 1) ** 2 + y * y + 0.3 * x


def gradient(x: float, y: float) -> tuple[float, float]:
    return 4 * x * (x * x - 1) + 0.3, 2 * y


def wells(start: float) -> Json:
    """Gradient descent on a double well."""
    path = [(start, 1.3)]
    for _ in range(40):
        (x, y), (across, up) = path[-1], gradient(*path[-1])
        path.append((x - 0.05 * across, y - 0.05 * up))
    heights = [loss(*point) for point in path]
    trail = {"x": [x for x, _ in path], "y": [y for _, y in path], "color": "orange", "play": True, "name": "descent"}
    xs, ys = spaced(-1.6, 1.6, 65), spaced(-1.4, 1.4, 57)
    grid = {"x": xs, "y": ys, "z": [[loss(x, y) for x in xs] for y in ys]}
    z = {"label": "loss"}
    contour = plot("$x$", "$y$", {"mark": "contour"} | grid, trail, equal_aspect=True)
    progress = plot("step", "loss", {"x": list(range(len(path))), "y": heights, "color": "orange"})
    progress["y"]["range"] = [-0.5, 3.5]
    tails = [(x, y) for x in spaced(-1.2, 1.2, 7) for y in spaced(-1, 1, 5)]
    ends = [end for x, y in tails for end in ((x, y), (x - 0.1 * gradient(x, y)[0], y - 0.1 * gradient(x, y)[1]))]
    arrows = {"mark": "arrow", "x": [x for x, _ in ends], "y": [y for _, y in ends]}
    saddle = {"mark": "text", "x": [0.075], "y": [0], "text": "saddle"}
    return {
        "plots": {
            "contour": {"panels": [contour, progress]},
            "heatmap": plot("$x$", "$y$", {"mark": "heatmap"} | grid, z=z),
            "surface": plot("$x$", "$y$", {"mark": "surface"} | grid, trail | {"z": heights}, z=z),
            "arrow": plot("$x$", "$y$", arrows, saddle, equal_aspect=True),
        }
    }


def ripple(k: float) -> Json:
    side = spaced(-3, 3, 61)
    z = [[math.cos(k * math.hypot(x, y)) * math.exp(-(x * x + y * y) / 5) for x in side] for y in side]
    surface = {"mark": "surface", "x": side, "y": side, "z": z}
    return {"plots": {"surface": plot("$x$", "$y$", surface, z={"label": "$u$", "range": [-1, 1]})}}


def resonance(top: float) -> Json:
    """The gain of a driven oscillator, for dampings up to `top`."""
    x = spaced(0, 2.5, 251)
    curves = [
        {"x": x, "y": [1 / math.hypot(1 - w * w, 2 * damping * w) for w in x], "color": damping}
        for damping in spaced(0.1, top, 10)
    ]
    return {"plots": {"family": plot(r"frequency $\omega$", "gain", *curves, z={"label": r"damping $\zeta$"})}}


def daylight() -> Json:
    """Hours from sunrise to sunset, for a point sun and a circular orbit."""
    rows = []
    for place, latitude in {"60° north": 60, "30° north": 30, "45° south": -45}.items():
        for day in range(0, 366, 5):
            declination = -math.radians(23.44) * math.cos(2 * math.pi * (day + 10) / 365.25)
            hours = 24 / math.pi * math.acos(-math.tan(math.radians(latitude)) * math.tan(declination))
            rows.append([str(datetime.date(2025, 1, 1) + datetime.timedelta(day)), place, hours])
    return {"tables": {"days": {"columns": ["date", "place", "hours"], "rows": rows}}}


if __name__ == "__main__":
    runs: list[Callable[..., Json]] = [sampling, errors, counts, wells, ripple, resonance, daylight]
    run = {function.__name__: function for function in runs}[sys.argv[1]]
    json.dump(run(**json.load(sys.stdin)["params"]), sys.stdout)
