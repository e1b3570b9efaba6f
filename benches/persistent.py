"""What the frames of a persistent script that imports SciPy cost, against one frame of it."""

import statistics
import sys
from collections.abc import Callable
from pathlib import Path

from measure import duration, row, timed

FRAMES = 200
TRIALS = 5
SCRIPT = """import json, sys
import numpy as np
from scipy import stats

x = np.linspace(-4, 4, 50)
for line in sys.stdin:
    y = stats.t.pdf(x, json.loads(line)["params"]["df"])
    print(json.dumps({"plots": {"density": {"layers": [{"x": x.tolist(), "y": y.tolist()}]}}}), flush=True)
"""


def built(companion: Path, folder: Path, keys: str) -> float:
    folder.mkdir()
    run = f"[run.t]\ncommand = ['{sys.executable}', 't.py']\nparams.df = {FRAMES}\n{keys}"
    (folder / "companion.toml").write_text(f'title = "Tails"\nchapters = ["t.md"]\n{run}')
    (folder / "t.md").write_text("![The density.](plot:t.density)\n")
    (folder / "t.py").write_text(SCRIPT)
    return timed([companion, "build", "--format", "html"], folder).seconds


def report(companion: Path, new_folder: Callable[[], Path]) -> None:
    slider = f"persistent = true\nsliders.df = {{ from = 1, to = {FRAMES} }}\n"
    trials = [(built(companion, new_folder(), ""), built(companion, new_folder(), slider)) for _ in range(TRIALS)]
    one, many = (statistics.median(seconds) for seconds in zip(*trials, strict=True))
    result = f"{duration(many)}; one frame {duration(one)}: {many / one:.2f}×"
    row(f"{FRAMES} frames of a persistent SciPy script against one frame", result, "within 5×", many <= 5 * one)
