"""The vote on one text: as it was cast, or as a fit predicts it."""

from dataclasses import dataclass

import numpy as np

from browser import panels
from browser.pages.parts import voters
from browser.pages.parts.voters import Voter
from browser.site import Site
from modeling.analysis.ranking import top

NOTABLE, PARTIES, MOST_LISTED = 8, 6, 1000


@dataclass(frozen=True)
class Tally:
    party: str
    voters: int
    yes: float  # For a prediction, the number expected.


@dataclass(frozen=True)
class Ballot(Voter):
    chance: float  # Of a yes.
    yes: bool


@dataclass(frozen=True)
class Vote:
    predicted: bool
    total: Tally
    parties: list[Tally]
    notable: list[Ballot]  # The least expected of those cast, or the least certain of those predicted.
    ballots: list[Ballot]  # Only for a new text.


def of_document(site: Site, row: int) -> Vote | None:
    if not site.result.spectrum:
        return None
    (part, votes), first = voters.voting(site), int(site.result.corpus.sources[row])
    if not len(cast := np.flatnonzero(votes.document == first)):
        shares = _whole_shares(site, first)
        return _predicted(site, shares, listed=0) if shares.any() else None
    present, yes = votes.voter[cast], votes.yes[cast]
    chances = part.usual_chances(present, int(part.rows.searchsorted(first)))
    misses = np.abs(yes - chances)
    odd = top(misses, min(NOTABLE, int(np.count_nonzero(misses > 0.5))))
    return Vote(False, *_tallies(site, present, yes), _ballots(site, present[odd], chances[odd], yes[odd]), [])


def of_text(site: Site, text: str, shares: np.ndarray) -> Vote | None:
    return _predicted(site, shares, MOST_LISTED) if site.result.spectrum else None


def _whole_shares(site: Site, first: int) -> np.ndarray:
    corpus = site.result.corpus
    passages = slice(first, corpus.sources.searchsorted(corpus.sources[first], "right"))
    lengths = corpus.lengths[passages]
    return lengths @ site.result.doc_topic[passages] / max(lengths.sum(), 1)


def _predicted(site: Site, shares: np.ndarray, listed: int) -> Vote:
    chances = voters.voting(site)[0].foretell(shares)
    unsure, likeliest = top(-np.abs(chances - 0.5), NOTABLE), top(chances, listed)
    lists = (_ballots(site, each, chances[each], chances[each] >= 0.5) for each in (unsure, likeliest))
    return Vote(True, *_tallies(site, np.arange(len(chances)), chances), *lists)


def _tallies(site: Site, present: np.ndarray, yes: np.ndarray) -> tuple[Tally, list[Tally]]:
    largest = [(name, members) for name, members in voters.parties(site.result).items() if name][:PARTIES]
    parties = [(name, yes[np.isin(present, members)]) for name, members in largest]
    tallies = [Tally(name, len(own), float(own.sum())) for name, own in parties if len(own)]
    return Tally("", len(yes), float(yes.sum())), tallies


def _ballots(site: Site, among: np.ndarray, chances: np.ndarray, yes: np.ndarray) -> list[Ballot]:
    rows = zip(among.tolist(), chances.tolist(), yes.tolist(), strict=True)
    return [Ballot(**vars(voters.voter(site, own)), chance=chance, yes=aye) for own, chance, aye in rows]


panels.OF_DOCUMENT["vote"], panels.OF_PASTED["vote"] = of_document, of_text
