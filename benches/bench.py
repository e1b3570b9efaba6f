"""Measures companion against its targets, and beside Quarto if that is on PATH.

Usage: bench.py COMPANION
"""

import itertools
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import cell_frames
import edits
import fresh
import persistent
import scaling
from measure import Cost, duration, median, peak_family_megabytes, repeated, row, timed

BENCHES = Path(__file__).resolve().parent
REPOSITORY = BENCHES.parent
CHAPTERS = ("downhill", "natural-gradient", "rulers")
TRIALS = 3
QUICK_TRIALS = 9

# Stands in for typst, and keeps the sources and arguments of the longest document, which is the whole book.
TYPST_RECORDER = """#!/bin/sh
if [ -f main.typ ]; then
  kept="$RECORDS/$(printf %012d $(wc -c < main.typ))"
  cp -R . "$kept" && printf '%s\\n' "$@" > "$kept/arguments"
fi
exec "$REAL_TYPST" "$@"
"""


class Bench:
    def __init__(self, companion: Path, work: Path) -> None:
        self.companion = companion
        self.work = work
        self.names = itertools.count()

    def folder(self) -> Path:
        return self.work / str(next(self.names))

    def small_book(self, which: str) -> Path:
        folder = Path(shutil.copytree(BENCHES / which, self.folder()))
        for shared in ("model.py", "refs.bib"):
            shutil.copy(BENCHES / shared, folder)
        return folder

    def own_book(self) -> Path:
        folder = self.folder()
        for part in ("templates", "tests/reference"):
            shutil.copytree(REPOSITORY / part, folder / part)
        shutil.copy(REPOSITORY / "companion.toml", folder)
        return folder

    def three_cases(self, folder: Path, command: Sequence[str | Path], chapter: str, page: str) -> list[Cost]:
        """Cold, unchanged, and after a one-word edit."""
        environment = {"QUARTO_PYTHON": sys.executable}
        costs = [timed(command, folder, environment), timed(command, folder, environment)]
        edit(folder / chapter, "one simple move", "one small move")
        costs.append(timed(command, folder, environment))
        if "one small move" not in (folder / page).read_text():
            sys.exit(f"the edit did not reach {page}")
        return costs

    def typst_alone(self) -> Cost:
        """On the twin's whole book, with the arguments that companion gives it."""
        typst = subprocess.check_output([self.companion, "setup"], text=True).strip().split(" is at ")[1]
        records = self.folder()
        records.mkdir()
        recorder = self.work / "typst"
        recorder.write_text(TYPST_RECORDER)
        recorder.chmod(0o755)
        environment = {"TYPST": str(recorder), "REAL_TYPST": typst, "RECORDS": str(records)}
        timed([self.companion, "build"], self.small_book("twin"), environment)
        book = max(records.iterdir())
        arguments = (book / "arguments").read_text().splitlines()
        return repeated(lambda: timed([typst, *arguments], book), QUICK_TRIALS)

    def medians(
        self, book: Callable[[], Path], command: Sequence[str | Path], chapter: str, outputs: str, trials: int
    ) -> list[Cost]:
        costs = [self.three_cases(book(), command, chapter, f"{outputs}/descent.html") for _ in range(trials)]
        return [median(case) for case in zip(*costs, strict=True)]

    def quarto(self) -> Sequence[Cost | None]:
        """In each case the better of `freeze` and `cache`."""
        if not shutil.which("quarto"):
            return [None] * 3

        def with_setting(setting: str) -> list[Cost]:
            def book() -> Path:
                folder = self.small_book("quarto")
                edit(folder / "_quarto.yml", "freeze: auto", setting)
                # Quarto's cache refuses inline code, so it is spared that.
                for chapter in folder.glob("*.qmd") if "cache" in setting else ():
                    chapter.write_text(re.sub(r"`\{python\} [^`]*`", "1", chapter.read_text()))
                return folder

            return self.medians(book, ["quarto", "render", "--no-execute-daemon"], "descent.qmd", "_book", TRIALS)

        pairs = zip(with_setting("freeze: auto"), with_setting("cache: true"), strict=True)
        return [min(pair, key=lambda cost: cost.seconds) for pair in pairs]

    def adopted_book(self) -> Path:
        folder = self.small_book("quarto")
        timed([self.companion, "init"], folder)
        return folder

    def beside_quarto(self) -> Cost | None:
        """Returns the cost of Quarto's unchanged build, if there is a Quarto."""
        build: list[str | Path] = [self.companion, "build"]
        same = self.medians(self.adopted_book, build, "descent.qmd", "report", QUICK_TRIALS)
        twin = self.medians(lambda: self.small_book("twin"), build, "descent.md", "report", QUICK_TRIALS)
        alone = self.typst_alone().seconds
        theirs = self.quarto()
        for book, ours, cold_target in ("same sources", same, 7), ("twin", twin, 15):
            cases = ("cold", cold_target), ("no change", 200), ("one-word edit", 30)
            for (case, target), cost, peer in zip(cases, ours, theirs, strict=True):
                ratio = peer.seconds / cost.seconds if peer else 0
                against = f"Quarto {duration(peer.seconds)}: {ratio:.1f}×" if peer else "Quarto is not on PATH"
                met = ratio >= target if peer else None
                row(f"{book}, {case}", f"{duration(cost.seconds)}; {against}", f"{target}× faster", met)
        ratio = twin[2].seconds / alone
        row("the twin's edit against typst alone", f"{duration(alone)}: {ratio:.2f}×", "within 1.5×", ratio <= 1.5)
        return theirs[1]

    def our_book(self, quarto: Cost | None) -> None:
        build: list[str | Path] = [self.companion, "build", "--format", "html,pdf"]
        cold = repeated(lambda: timed(build, self.own_book()), TRIALS)
        every = repeated(lambda: timed([self.companion, "build"], self.own_book()), TRIALS).seconds
        result = f"{duration(every)}: {every / cold.seconds:.2f}× HTML and PDF"
        row("our book, all six formats, cold", result, "under 3×", every < 3 * cold.seconds)
        met = cold.seconds < quarto.seconds if quarto else None
        row("our book, all frames, cold", duration(cold.seconds), "under Quarto's no-change build", met)
        together = peak_family_megabytes(build, self.own_book())
        memory = f"{together:.0f} MB with typst; largest process {cold.megabytes:.0f} MB"
        row("the same, peak memory", memory, "under 300 MB", max(together, cold.megabytes) < 300)

        html: list[str | Path] = [self.companion, "build", "--format", "html"]
        folder = self.own_book()
        timed(html, folder)

        def reword() -> Cost:
            edit(folder / "templates/natural-gradient.md", " the ", " the very ")
            return timed(html, folder)

        seconds = repeated(reword, QUICK_TRIALS).seconds
        row("our book, one-word edit, HTML only", duration(seconds), "under 100 ms", seconds < 0.1)

        pairs = [[timed([*html, "--no-cache", "--jobs", jobs], folder) for jobs in "12"] for _ in range(TRIALS)]
        one, two = (median(costs).seconds for costs in zip(*pairs, strict=True))
        result = f"{duration(one)} to {duration(two)}: {one / two:.2f}×"
        row("experiments and figures, 2 threads against 1", result, "1.7×", one / two >= 1.7)

    def long_site(self) -> Path:
        """Our book with thirty chapters: its own, and nine copies of each, with ids of their own."""
        folder = self.own_book()
        texts = {name: (folder / f"templates/{name}.md").read_text() for name in CHAPTERS}
        ids = {found for text in texts.values() for found in re.findall(r"[{ ]#([a-z]+-[\w-]+)", text)}
        copied_id = re.compile(rf"(?<=[#@])(?:{'|'.join(ids)})(?![\w-])")
        for copy, name in itertools.product(range(9), CHAPTERS):
            (folder / f"templates/copy-{copy}-{name}.md").write_text(copied_id.sub(rf"\g<0>-{copy}", texts[name]))
        last = f'"templates/{CHAPTERS[-1]}.md"'
        edit(folder / "companion.toml", last, f'{last}, "templates/copy-*.md"')
        timed([self.companion, "build", "--format", "site"], folder)
        return folder / "report/site"

    def growth(self) -> None:
        def cold(name: str, factor: int) -> Cost:
            def trial() -> Cost:
                folder = self.folder()
                scaling.PROJECTS[name](folder, factor)
                return timed([self.companion, "build"], folder)

            return repeated(trial, TRIALS)

        for name in scaling.PROJECTS:
            small, large = cold(name, 1), cold(name, 10)
            time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
            row(f"ten times the {name}", f"time {time:.1f}×, memory {memory:.1f}×", "12×", max(time, memory) <= 12)

    def experiments(self) -> None:
        listing = subprocess.check_output([self.companion, "list"], text=True).split("\n\n")[0]
        for name in [line.split()[0] for line in listing.splitlines()[1:]]:
            command: list[str | Path] = [self.companion, "run", name]
            seconds = median([timed(command, self.work, {"RAYON_NUM_THREADS": "1"}) for _ in range(TRIALS)]).seconds
            target, met = ("none", None) if name.endswith("_simulation") else ("under 100 ms", seconds < 0.1)
            row(f"`run {name}`, one thread", duration(seconds), target, met)


def edit(file: Path, old: str, new: str) -> None:
    text = file.read_text()
    if old not in text:
        sys.exit(f"{file} does not hold {old!r}")
    file.write_text(text.replace(old, new, 1))


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(f"{os.cpu_count()} cores. Medians of wall time; builds make HTML and PDF unless the case says otherwise.\n")
    print("| Case | Result | Target | |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(Path(sys.argv[1]).resolve(), Path(work))
        bench.our_book(bench.beside_quarto())
        cell_frames.report(bench.companion, bench.folder)
        persistent.report(bench.companion, bench.folder)
        edits.report(bench.companion, bench.folder)
        bench.growth()
        bench.experiments()
        fresh.report()
        site = bench.long_site()
        print(flush=True)
        for script in ["budgets.mjs"], ["site-budgets.mjs", str(site)]:
            subprocess.run(["node", *script], cwd=REPOSITORY / "tests/browser", check=True)


if __name__ == "__main__":
    main()
