"""What one edit costs as the book grows, in a build and in the preview."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

import course
from measure import MEGABYTE, Cost, duration, repeated, row, timed

TRIALS = 9
EDITED = 1
PAGE = f"{course.name(EDITED)}.html"
# Files younger than this are hashed again at every build, so timing starts once the first build's have aged.
SETTLING_SECONDS = 2.5
BROWSER = Path(__file__).resolve().parent.parent / "tests/browser"


class Server:
    def __init__(self, address: str, pid: int) -> None:
        self.address = address
        self.pid = pid
        self.opener = build_opener(ProxyHandler({}))

    def get(self, path: str) -> bytes:
        with self.opener.open(self.address + path) as response:
            return bytes(response.read())

    def status_when(self, is_reached: Callable[[dict[str, Any]], bool]) -> dict[str, Any]:
        seen = ""
        while not is_reached(status := json.loads(self.get(f".preview/status?page={PAGE}&seen={seen}"))):
            if status["errors"]:
                sys.exit("\n".join(status["errors"]))
            seen = status["serial"]
        return dict(status)

    def save_to_page(self, folder: Path) -> float:
        """As the page's own script does it: waits for the status, then fetches the page."""
        time.sleep(0.3)
        version = self.status_when(lambda status: status["building"] is None)["version"]
        start = time.perf_counter()
        word = course.reword(folder, EDITED)
        self.status_when(lambda status: status["version"] != version)
        page = self.get(PAGE)
        seconds = time.perf_counter() - start
        if word.encode() not in page or b'id="frames-' not in page:
            sys.exit("the preview lacks the edit or the frames")
        return seconds

    def peak_megabytes(self) -> float:
        lines = Path(f"/proc/{self.pid}/status").read_text().splitlines()
        return next(1024 * int(line.split()[1]) / MEGABYTE for line in lines if line.startswith("VmHWM:"))


@contextmanager
def serving(companion: Path, folder: Path) -> Iterator[Server]:
    command: list[str | Path] = [companion, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            line = next(iter(process.stdout or []))
            yield Server(line.split()[2], process.pid)
        finally:
            process.terminate()


def preview(companion: Path, folder: Path) -> tuple[dict[str, float], float]:
    """From an empty cache: the seconds that each kind of save takes, and the peak memory."""

    def painted(server: Server, edit: str) -> float:
        chapter = folder / f"{course.name(EDITED)}.md"
        return float(
            subprocess.check_output(["node", "reloading.mjs", server.address + PAGE, chapter, edit], cwd=BROWSER)
        )

    with serving(companion, folder) as server:
        server.status_when(lambda status: bool(status["version"]) and status["building"] is None)
        time.sleep(SETTLING_SECONDS)
        seconds = {
            "one word, until the page is fetched": statistics.median(
                server.save_to_page(folder) for _ in range(TRIALS)
            ),
            "one word, until Chromium has painted it": painted(server, "word"),
            "a new paragraph, until Chromium has reloaded and painted": painted(server, "paragraph"),
        }
        return seconds, server.peak_megabytes()


def builds(companion: Path, folder: Path) -> dict[str, float]:
    def seconds(*options: str, is_edited: bool) -> float:
        def trial() -> Cost:
            if is_edited:
                course.reword(folder, EDITED)
            return timed([companion, "build", *options], folder)

        trial()
        time.sleep(SETTLING_SECONDS)
        trial()
        return repeated(trial, TRIALS).seconds

    return {
        "no change": seconds("--format", "html", is_edited=False),
        "one-word edit": seconds("--format", "html", is_edited=True),
        "chapter": seconds("--chapter", course.name(EDITED), is_edited=True),
    }


def report(companion: Path, new_folder: Callable[[], Path]) -> None:
    courses = {chapters: course.write(new_folder(), chapters) for chapters in (3, 30, 300)}
    (usual, _), (long, megabytes) = preview(companion, courses[30]), preview(companion, courses[300])
    for case, seconds in usual.items():
        row(f"`serve`, 30 chapters, {case}", duration(seconds), "under 100 ms", seconds < 0.1)
        ratio = long[case] / seconds
        row("the same with 300 chapters", f"{duration(long[case])}: {ratio:.2f}×", "within 2×", ratio <= 2)
    row("`serve`, peak memory, 300 chapters", f"{megabytes:.0f} MB", "under 500 MB", megabytes < 500)

    costs = {chapters: builds(companion, folder) for chapters, folder in courses.items()}
    comparisons = [("chapter", 3, 30, 1.5), ("chapter", 3, 300, 1.5)]
    comparisons += [(case, size, 10 * size, 4) for case in ("no change", "one-word edit") for size in (3, 30)]
    for case, small, large, target in comparisons:
        before, after = costs[small][case], costs[large][case]
        what = "`--chapter` after an edit" if case == "chapter" else f"HTML only, {case}"
        result = f"{duration(before)} to {duration(after)}: {after / before:.2f}×"
        row(f"{what}, {small} to {large} chapters", result, f"within {target}×", after <= target * before)
