"""What the frames of a matplotlib cell cost, in time and in the size of the page."""

import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from jupyter_client.manager import start_new_kernel
from measure import duration, row, timed

FRAMES = 30
TRIALS = 5
SET_UP = "import matplotlib.pyplot as plt, numpy as np\nt = np.linspace(0, 10, 200)"
CELL = "damping = 0.5\nplt.plot(t, np.exp(-damping * t) * np.sin(t));"


def in_warm_kernel() -> float:
    """Seconds for the cell through Jupyter's own client, with Jupyter's own figures."""
    # The kernel warns of its unencrypted socket, in the middle of the table.
    manager, client = start_new_kernel(stderr=subprocess.DEVNULL)
    times = []
    try:
        for code in [SET_UP, *[CELL] * (FRAMES + 1)]:
            start = time.perf_counter()
            client.execute_interactive(code, output_hook=lambda _: None)
            times.append(time.perf_counter() - start)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    return statistics.mean(times[2:])


def built(companion: Path, folder: Path, options: str) -> tuple[float, int]:
    folder.mkdir()
    (folder / "companion.toml").write_text('title = "Waves"\nexecute = true\nchapters = ["wave.qmd"]\n')
    (folder / "wave.qmd").write_text(f"```{{python}}\n{SET_UP}\n```\n\n```{{python}}\n{options}{CELL}\n```\n")
    seconds = timed([companion, "build", "--format", "html"], folder).seconds
    return seconds, (folder / "report/wave.html").stat().st_size


def report(companion: Path, new_folder: Callable[[], Path]) -> None:
    slider = f"#| sliders: {{damping: {{from: 0.05, to: 1.5, stops: {FRAMES}}}}}\n"
    frames, cells, added = [], [], 0
    for _ in range(TRIALS):
        still, moving = built(companion, new_folder(), ""), built(companion, new_folder(), slider)
        frames.append((moving[0] - still[0]) / FRAMES)
        cells.append(in_warm_kernel())
        added = moving[1] - still[1]
    frame, cell = statistics.median(frames), statistics.median(cells)
    result = f"{duration(frame)}; the cell {duration(cell)}: {frame / cell:.2f}×"
    row("a matplotlib frame against the cell in a warm kernel", result, "within 1.5×", frame <= 1.5 * cell)
    row(f"{FRAMES} such frames on the page", f"{added / 1000:.0f} kB", "under 300 kB", added < 300_000)
