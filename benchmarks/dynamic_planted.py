"""How often the dynamic model follows planted themes that replace all their words. See docs/benchmarks/dynamic.md."""

import modeling
from tests.drifting import slide

SEEDS = range(100, 124)
FOLLOWED = 0.2  # Hellinger, for every theme in every period.


def followed(seed: int) -> bool:
    planted = slide(seed=seed)
    return planted.distances(modeling.fit(planted.corpus, "dynamic", topics=4)).max() < FOLLOWED


if __name__ == "__main__":
    print(f"Every theme was followed in {sum(map(followed, SEEDS))} of {len(SEEDS)} corpora.")
