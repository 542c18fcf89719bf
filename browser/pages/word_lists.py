"""The word lists that a fit was given, and what became of each."""

from dataclasses import dataclass

import numpy as np

from browser.addresses import Query
from browser.navigation import OWN, TABS, Tab
from browser.pages import page, required
from browser.pages.parts import telling
from browser.site import Name, Site
from modeling.parts.seeds import UNSEEDED, Seeds, Unknown

FOUND_WORDS = 16


@dataclass(frozen=True)
class Seed:
    word: str
    uses: int
    taken: float  # The part of them that falls to the list's topic.


@dataclass(frozen=True)
class Grown:
    topic: Name
    name: str  # The list's own, which the topic has until an editor renames it.
    taken: float  # Of all the uses of its words.
    seeds: list[Seed]  # The most used first.
    unknown: list[Unknown]
    found: list[str]  # The topic's words that were not in the list.


@dataclass(frozen=True)
class WordLists:
    lists: list[Grown]
    free_topics: list[Name]


TABS.append(lambda site: Tab(OWN, "Word lists", ("word-lists",)) if site.result.seeds else None)


@page("word-lists/", "fit/word_lists.html")
def word_lists(site: Site, query: Query) -> WordLists:
    seeds = required(site.result.seeds)
    topics = [k for k in np.argsort(seeds.of_topic, kind="stable").tolist() if site.listed[k]]
    return WordLists(
        [_grown(site, seeds, k) for k in topics if seeds.of_topic[k] != UNSEEDED],
        [site.topics[k] for k in topics if seeds.of_topic[k] == UNSEEDED],
    )


def _grown(site: Site, seeds: Seeds, topic: int) -> Grown:
    given, taken = seeds.lists[seeds.of_topic[topic]], seeds.taken[seeds.of_topic[topic]]
    uses = site.index.word_counts[given.words]
    each = map(Seed, (site.result.vocabulary[word] for word in given.words), uses.tolist(), taken)
    return Grown(
        topic=site.topics[topic],
        name=given.name,
        taken=float(uses @ taken / max(uses.sum(), 1)),
        seeds=sorted(each, key=lambda seed: -seed.uses),
        unknown=given.unknown,
        found=telling.of_topic(site, topic, FOUND_WORDS, frozenset(given.words)),
    )
