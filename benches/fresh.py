"""Times `make report` in a fresh clone, beside the last release. typst and the crates' sources must be at hand.

Usage: fresh.py
"""

import subprocess
import tempfile
from pathlib import Path

from measure import row, timed

REPOSITORY = Path(__file__).resolve().parent.parent
LAST_RELEASE = "76e9dc5"


def first_report(commit: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", REPOSITORY, folder], check=True)
        subprocess.run(["git", "checkout", "--quiet", commit], cwd=folder, check=True)
        subprocess.run(["cargo", "fetch", "--quiet", "--locked"], cwd=folder, check=True)
        return timed(["make", "report"], Path(folder)).seconds


def report() -> None:
    head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=REPOSITORY, text=True).strip()
    before, now = first_report(LAST_RELEASE), first_report(head)
    result = f"{now:.0f} s; the last release {before:.0f} s: {now / before:.2f}×"
    row("`make report` in a fresh clone", result, "within 1.5×", now <= 1.5 * before)


if __name__ == "__main__":
    report()
