"""The sampler's inner loop, on one core and on all. docs/benchmarks/lda.md has the figures."""

import argparse
import timeit
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.corpora import split
from modeling import machine
from modeling.kernels.gibbs import Sampler
from modeling.kernels.runtime import cores

SWEEPS, REPEATS = 5, 7


def nanoseconds(sampler: Sampler, threads: int, average: bool = False) -> float:
    """For each token, at best."""
    machine.share(threads)
    seconds = min(timeit.repeat(partial(sampler.sweeps, [average] * SWEEPS), number=1, repeat=REPEATS))
    return seconds / SWEEPS / len(sampler.assigned) * 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="gzipped JSON Lines with a `text` field")
    parser.add_argument("--topics", type=int, nargs="+", default=[20, 100, 500])
    settings = parser.parse_args()
    counts, every = split(settings.corpus)[0], machine.cores()
    print(
        "| Topics | Nanoseconds a token, one core | All cores | Speed-up | All cores, averaging |\n" + "|--:" * 5 + "|"
    )
    with cores() as spread:
        for topics in settings.topics:
            sampler = Sampler(counts, topics, 1, spread)
            sampler.set_priors(np.full(topics, 3 / topics), 0.02)
            one, shared = nanoseconds(sampler, 1), nanoseconds(sampler, every)
            averaging = nanoseconds(sampler, every, average=True)
            print(f"| {topics} | {one:.1f} | {shared:.1f} | {one / shared:.1f} | {averaging:.1f} |")


if __name__ == "__main__":
    main()
