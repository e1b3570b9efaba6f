"""A generated course. Each chapter has about 17 pages, ten figures, and five runs of its own, each with a slider."""

import random
import shutil
from pathlib import Path

SECTIONS = 10
RUNS = 5
PARAGRAPHS = 6
WORDS = (
    "the a of to and in is that it we step slope valley walker curvature rate each next small large floor wall "
    "minimum gradient falls grows along across until because although settles overshoots direction distance"
).split()

RUN = """
[run.{run}]
experiment = "descent"
params = {{ eta = 0.6, kappa = {kappa} }}
sliders.eta = {{ from = 0.2, to = 1.6, step = 0.2, label = 'step size $\\eta$' }}
readouts = [{{ value = "steps", label = "steps" }}]
"""
CHECK = """
[[check]]
run = "{run}"
source = "closed form"
expect.steep_factor = {{ value = 0.4, abs = 1e-12 }}
"""
SECTION = """
## Part {section} {{#sec-{id}}}

At $\\eta = {{{{ {run}.params.eta }}}}$ it takes {{{{ {run}.steps }}}} steps, and the steep direction shrinks by
{{{{ {run}.steep_factor | fixed(n=2) }}}}; see @fig-{id}, @eq-{id} and @eq-{earlier} [@amari2016].^[A note.]

{prose}

$$\\theta_{{t+1}} = \\theta_t - \\frac{{\\eta}}{{{section} + t}} \\sum_{{i=1}}^n \\nabla L_i(\\theta_t)$$ {{#eq-{id}}}

![The walk with $\\kappa = {{{{ {run}.params.kappa }}}}$.](plot:{run}.{plot}){{#fig-{id}}}

::: {{#exr-{id}}}
Why does @eq-{id} need a step below $2/\\lambda$?
:::

::: {{.solution}}
Since $|1 - \\eta\\lambda| < 1$ there.
:::
"""


def paragraph(chance: random.Random) -> str:
    def sentence() -> str:
        formula = f"$x_{{{chance.randrange(99)}}}^2 + \\beta$"
        return f"{' '.join(chance.choices(WORDS, k=16)).capitalize()} {formula}."

    return " ".join(sentence() for _ in range(6))


def name(chapter: int) -> str:
    return f"c{chapter:03}"


def chapter_text(chapter: int) -> str:
    chance = random.Random(chapter)
    sections = (
        SECTION.format(
            section=section + 1,
            id=f"{chapter}-{section}",
            earlier=f"{max(chapter - 1, 0)}-{section}",
            run=f"{name(chapter)}_{section % RUNS}",
            plot=("path", "progress")[section // RUNS],
            prose="\n\n".join(paragraph(chance) for _ in range(PARAGRAPHS)),
        )
        for section in range(SECTIONS)
    )
    return f"# Lecture {chapter + 1}\n\nThis is draft0.\n{''.join(sections)}"


def write(folder: Path, chapters: int) -> Path:
    folder.mkdir()
    shutil.copy(Path(__file__).with_name("refs.bib"), folder)
    for chapter in range(chapters):
        (folder / f"{name(chapter)}.md").write_text(chapter_text(chapter))
    runs = [f"{name(chapter)}_{index}" for chapter in range(chapters) for index in range(RUNS)]
    settings = "".join(RUN.format(run=run, kappa=10 + number / 100) for number, run in enumerate(runs))
    (folder / "checks.toml").write_text("".join(CHECK.format(run=run) for run in runs))
    head = 'title = "A course"\nchapters = "c*.md"\nreferences = "checks.toml"\n'
    (folder / "companion.toml").write_text(head + settings)
    return folder


def reword(folder: Path, chapter: int) -> str:
    """Changes one word, and returns the new one."""
    file = folder / f"{name(chapter)}.md"
    before, rest = file.read_text().split("draft", 1)
    number, after = rest.split(".", 1)
    word = f"draft{int(number) + 1}."
    file.write_text(before + word + after)
    return word
