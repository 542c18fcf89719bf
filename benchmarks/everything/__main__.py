"""Time every feature through every interface, and rank them by their distance from what the work must cost.

docs/benchmarks/everything.md has the method and the figures.
"""

import argparse
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from benchmarks.commands import serving, topicarium
from benchmarks.everything.features import Feature, features
from benchmarks.everything.inputs import THEMES, Input
from benchmarks.everything.interfaces import Timing, by_command, by_job, by_library, by_page, wait_until_idle
from modeling import families

INTERFACES = ("library", "command", "job", "page")
INSTANT = 0.1  # Seconds. A reader notices nothing quicker.


def prepare(folder: Path, large: int) -> list[Input]:
    inputs = [Input(name, folder / name) for name in ("small", "large")]
    for given, documents, words in zip(inputs, (300, large), (1000, 20_000), strict=True):
        if not given.folder.exists():
            given.make(documents, words)
            tables = chain(*((f"--{kind}", path) for kind, path in given.side_tables.items()))
            for command in (
                ["ingest", given.folder / "table.csv", "--name", given.name, *tables],
                ["fit", given.name, "--name", "lda", "--topics", THEMES],
                ["publish", f"{given.name}/lda", "--columns", "region", "score", "subject"],
                ["export", f"{given.name}/lda", "--format", "npz", "--out", given.folder / "model.npz"],
            ):
                topicarium(folder / "data", *command)
    return inputs


def measure(chosen: list[Feature], interfaces: list[str], inputs: list[Input], data: Path) -> Iterator[Timing]:
    import django

    yield from (by_library(each, inputs) for each in chosen if each.library and "library" in interfaces)
    yield from (by_command(each, inputs, data) for each in chosen if each.command and "command" in interfaces)
    os.environ.update(TOPICARIUM_DATA=str(data), DJANGO_SETTINGS_MODULE="browser.settings")
    django.setup()
    from browser.models import Fit, Job

    Job.objects.active().delete()  # The checks that the commands' fits left waiting.
    with serving(data) as (origin, server):
        yield from (by_job(each, inputs, server) for each in chosen if each.job and "job" in interfaces)
        wait_until_idle(server)
        fitted, done = set(Fit.objects.filter(corpus__slug="large").values_list("slug", flat=True)), set[str]()
        for key in families.discover() if "page" in interfaces else ():
            yield from by_page(origin, inputs, key, done, server) if key in fitted else ()


def ranked(timings: list[Timing], chosen: list[Feature]) -> list[str]:
    """Worst first. A library call is held against its yardstick, a command or job against the same library call."""
    seconds = {(each.feature, each.interface): each.large for each in timings}
    yardsticks = {each.name: each.yardstick for each in chosen}

    def floor(timing: Timing) -> tuple[str, float]:
        if timing.interface in ("page", "JSON"):
            return "a tenth of a second", INSTANT
        if timing.interface != "library" and (timing.feature, "library") in seconds:
            return "the library", seconds[timing.feature, "library"]
        name = yardsticks[timing.feature]
        return (name, seconds[name, timing.interface]) if (name, timing.interface) in seconds else ("nothing", 0)

    def cells(timing: Timing) -> tuple[float, list[str]]:
        against, least = floor(timing)
        over = seconds[timing.feature, timing.interface] - least
        times = ["" if each is None else f"{each:.3g}" for each in (timing.cold, timing.small, timing.large)]
        return over, [timing.feature, timing.interface, *times, f"{timing.megabytes:.0f}", f"{over:+.2f}", against]

    head = ["Feature", "Interface", "Cold", "Small", "Large", "Peak MB", "Seconds over", "Against"]
    rows = [head, ["---"] * len(head), *(row for _, row in sorted(map(cells, timings), reverse=True))]
    return [f"| {' | '.join(row)} |" for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a pattern that the features' names must match")
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=INTERFACES)
    parser.add_argument("--large", type=int, default=10_000, help="documents of 100 words; the small input has 300")
    parser.add_argument("--folder", type=Path, help="keeps the inputs for another run")
    settings = parser.parse_args()
    chosen, timings = [each for each in features() if re.search(settings.only, each.name)], []
    with tempfile.TemporaryDirectory() as scratch:
        (folder := settings.folder or Path(scratch)).mkdir(exist_ok=True)
        for timing in measure(chosen, settings.interfaces, prepare(folder, settings.large), folder / "data"):
            print(timing, file=sys.stderr)
            timings.append(timing)
    print(*ranked(timings, chosen), sep="\n")


if __name__ == "__main__":
    main()
