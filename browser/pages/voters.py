"""Where voters stand: all together, one by one, and on each topic."""

from dataclasses import dataclass, field

import numpy as np
from django.http import Http404

from browser.addresses import Query
from browser.charts.chart import Chart
from browser.charts.spectrum import spectrum
from browser.navigation import OWN, TABS, TOPIC_TABS, Tab
from browser.pages import page
from browser.pages.parts import voters
from browser.pages.parts.entries import Entry, entries
from browser.pages.parts.paging import Paging
from browser.pages.parts.voters import Line, Voter
from browser.site import Name, Site
from modeling.analysis.ranking import top
from modeling.parts.spectrum import CLEAR
from modeling.parts.validation import Score

VOTERS, DEPARTURES, ON_A_TOPIC, SURPRISES, PARTIES = 25, 12, 40, 10, 12


@dataclass(frozen=True)
class Party:
    name: str
    voters: int
    median: float


@dataclass(frozen=True)
class Departure:
    voter: Voter
    topic: Name
    shift: float  # From the voter's position, on a text that is wholly about the topic.
    evidence: float  # In nats.


@dataclass(frozen=True)
class VotersPage:
    voter_count: int
    vote_count: int
    document_count: int
    parties: list[Party]
    departures: list[Departure]  # The clearest.
    voters: list[Voter]  # From left to right.
    paging: Paging
    validation: list[Score]
    line: Line = field(repr=False)
    chart: Chart = field(repr=False)


@dataclass(frozen=True)
class Surprise(Entry):
    yes: bool
    chance: float  # Of that vote, from the voter's position alone.


@dataclass(frozen=True)
class VoterPage(Voter):
    error: float
    further_left: int  # Voters.
    votes: int
    yes: int
    explained: int  # The votes that their position alone makes the likelier choice.
    departures: list[Departure]  # Only clear ones.
    surprises: list[Surprise]
    line: Line = field(repr=False)


@dataclass(frozen=True)
class TopicVotersPage:
    topic: Name
    position: float  # The mean of those expected to vote yes on a text that is wholly about it.
    support: float
    documents: float  # The sum of its shares in the texts that were voted on.
    departures: list[Departure]
    line: Line = field(repr=False)


TABS.append(lambda site: Tab(OWN, "Voters", ("voters",)) if site.result.spectrum else None)
TOPIC_TABS.append(lambda site, n: Tab(OWN, "Voters", ("topics", n, "voters")) if site.result.spectrum else None)


@page("voters/", "fit/voters.html")
def all_voters(site: Site, query: Query) -> VotersPage:
    part, votes = voters.voting(site)
    order = part.positions.argsort(kind="stable").tolist()
    if wanted := query.text("q").casefold():
        named = (voters.voter(site, each) for each in order)
        order = [each.number - 1 for each in named if wanted in each.name.casefold() or wanted == each.party.casefold()]
    paging = Paging.of(query, len(order), VOTERS)
    members = [(name, own) for name, own in voters.parties(site.result).items() if name][:PARTIES]
    parties = [Party(name, len(own), float(np.median(part.positions[own]))) for name, own in members]
    return VotersPage(
        voter_count=len(votes.voters),
        vote_count=len(votes),
        document_count=len(part.rows),
        parties=sorted(parties, key=lambda party: party.median),
        departures=_clearest(site, np.arange(len(part.positions)), np.flatnonzero(site.listed), DEPARTURES),
        voters=[voters.voter(site, each) for each in order[paging.start : paging.stop]],
        paging=paging,
        validation=site.result.validation,
        line=voters.line(site.result),
        chart=spectrum(site),
    )


@page("voters/<int:number>/", "fit/voter.html")
def one_voter(site: Site, query: Query, number: int) -> VoterPage:
    (part, votes), own = voters.voting(site), number - 1
    if not 0 <= own < len(votes.voters):
        raise Http404
    cast = slice(*votes.voter.searchsorted(np.array([own, own + 1], votes.voter.dtype)))
    rows, yes = votes.document[cast], votes.yes[cast]
    chances = np.abs(~yes - part.usual_chances(own, part.rows.searchsorted(rows)))
    odd = top(-chances, min(SURPRISES, int(np.count_nonzero(chances < 0.5))))
    return VoterPage(
        **vars(voters.voter(site, own)),
        error=float(part.errors[own]),
        further_left=int(np.count_nonzero(part.positions < part.positions[own])),
        votes=len(yes),
        yes=int(yes.sum()),
        explained=int(np.count_nonzero(chances >= 0.5)),
        departures=_clearest(site, np.array([own]), np.flatnonzero(site.listed), len(site.topics)),
        surprises=entries(site, rows[odd], Surprise, yes=yes[odd].tolist(), chance=chances[odd].tolist()),
        line=voters.line(site.result),
    )


@page("topics/<int:number>/voters/", "fit/topic_voters.html")
def topic_voters(site: Site, query: Query, number: int) -> TopicVotersPage:
    topic, (part, _), own = site.topic(number), voters.voting(site), number - 1
    place, support = (float(each[own]) for each in voters.topic_places(site.result))
    departures = _clearest(site, np.arange(len(part.positions)), np.array([own]), ON_A_TOPIC)
    documents = float(part.shares[:, own].sum())
    return TopicVotersPage(topic, place, support, documents, departures, voters.line(site.result))


def _clearest(site: Site, among: np.ndarray, topics: np.ndarray, most: int) -> list[Departure]:
    part, _ = voters.voting(site)
    evidence = part.evidence[among][:, topics].ravel()
    best = top(evidence, min(most, int(np.count_nonzero(evidence >= CLEAR)))).tolist()
    cells = [(among[cell // len(topics)], topics[cell % len(topics)]) for cell in best]
    return [
        Departure(voters.voter(site, v), site.topics[k], float(part.departures[v, k]), float(part.evidence[v, k]))
        for v, k in cells
    ]
