"""Hide some bills altogether, and some votes on the others, and predict both."""

import numpy as np

from modeling.families.ideal_point import FEWEST_BILLS, sampling
from modeling.families.ideal_point.ballots import Ballots
from modeling.options import Options
from modeling.parts.validation import Score, doubt
from modeling.progress import Progress
from modeling.result import TopicFit
from modeling.whole_texts import WholeTexts, held_out

FEWEST_HIDDEN, MOST_HIDDEN = 4, 1000
HIDDEN_PART, MOST_HIDDEN_VOTES = 0.1, 20_000  # Of the votes on the other bills.
ALWAYS_YES, HABIT, UNADJUSTED = "Always yes", "Each voter’s commoner vote", "Positions without departures"


def tested(
    texts: WholeTexts, ballots: Ballots, options: Options, progress: Progress
) -> tuple[list[Score], TopicFit | None]:
    """The scores, and the fit that earned them. There are none where the bills are too few to tell anything."""
    hidden = held_out(texts.lengths[ballots.texts] > 0, MOST_HIDDEN, options.seed)
    on_hidden = np.isin(ballots.bill, hidden)
    part = min(HIDDEN_PART, MOST_HIDDEN_VOTES / len(on_hidden))
    spared = ~on_hidden & (np.random.default_rng(options.seed).random(len(on_hidden)) < part)
    known, rest = ballots.only(~on_hidden & ~spared), texts.without(ballots.texts[hidden])
    if len(hidden) < FEWEST_HIDDEN or np.count_nonzero(rest.lengths[known.texts]) < FEWEST_BILLS:
        return [], None
    fit, plain = sampling.place(rest, known, options, progress)
    spectrum = sampling.finish(rest, fit, plain).spectrum
    assert spectrum

    new = ballots.only(on_hidden)
    predicted = np.array([spectrum.foretell(shares) >= 0.5 for shares in texts.shares_as_new(fit, new.texts)])
    habit = np.bincount(known.voter, 2 * known.yes - 1, known.voters) >= 0
    on_new_bills = Score(
        "Votes predicted on new documents",
        f"A first fit was made without {len(hidden):,} of the documents, and then predicted their "
        f"{len(new.yes):,} votes from their words alone. This is the part that it got right.{doubt(len(hidden))}",
        float(np.mean(predicted[new.bill, new.voter] == new.yes)),
        {ALWAYS_YES: float(new.yes.mean()), HABIT: float(np.mean(habit[new.voter] == new.yes))},
        proportion=True,
    )

    old = ballots.only(spared & np.isin(ballots.texts, known.texts)[ballots.bill])
    bills = known.texts.searchsorted(old.texts)[old.bill]

    def surprise(places: np.ndarray) -> float:
        log_odds = places * spectrum.bills[bills, 0] + spectrum.bills[bills, 1]
        return float(np.logaddexp(0, np.where(old.yes, -log_odds, log_odds)).mean())

    if not len(bills):
        return [on_new_bills], fit
    shifts = np.einsum("vk,vk->v", spectrum.departures[old.voter], spectrum.shares[bills])
    on_known_bills = Score(
        "Surprise at hidden votes on known documents",
        f"That fit also lacked {len(bills):,} votes on the other documents. This is their mean log loss, "
        "where tossing a coin gives 0.693. It shows whether the departures on each topic help.",
        surprise(spectrum.positions[old.voter] + shifts),
        {UNADJUSTED: surprise(plain.voters[old.voter])},
        higher_is_better=False,
    )
    return [on_new_bills, on_known_bills], fit
