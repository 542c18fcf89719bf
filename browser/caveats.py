"""Publishing a fit that was guided by more than the words: when it cannot be done, and what an editor should know."""

from collections.abc import Collection

from browser.models import Fit, Visibility
from browser.pages.parts import effects
from browser.pages.recommendations import LEAST_READERS
from browser.site import AUTHORS, Site
from modeling.phrasing import listed

OPENNESS: list[str] = [Visibility.PRIVATE, Visibility.LINK, Visibility.PUBLIC]


def refusal(fit: Fit, excused: Collection[str] = ()) -> str:
    """Why readers cannot have this fit, with its corpus's columns as they are set; "" if they can."""
    withheld = [name for name in _given_away(fit) if name not in excused]
    if not withheld:
        return ""
    return (
        f"The shares in “{fit.title}” would give away what is withheld: {listed(withheld)}. "
        "Let readers see that when you publish, or keep this fit private."
    )


def refusal_among(fit: Fit, visibility: str) -> str:
    """Why this visibility and the unsaved choices on `fit.corpus`, which all its fits share, cannot be saved.

    Only what the change itself would give away counts, or a fit that is already open could stop others from closing.
    """
    others = fit.corpus.fits.exclude(pk=fit.pk).exclude(visibility=Visibility.PRIVATE)  # These get `fit.corpus` itself.
    for each in [*others] if visibility == Visibility.PRIVATE else [fit, *others]:
        stored = Fit.objects.get(pk=each.pk)
        opens_wider = each is fit and OPENNESS.index(visibility) > OPENNESS.index(stored.visibility)
        if reason := refusal(each, excused=() if opens_wider else _given_away(stored)):
            return reason
    return ""


def _given_away(fit: Fit) -> list[str]:
    """The withheld columns that its shares would tell of.

    Labels, covariates and authors set each document's prior, so its shares tell which documents have the same value.
    A response pulls the shares towards whatever predicts it.
    """
    reader, result = Site(fit, ""), fit.result
    covariates, shown = result.effects.covariates if result.effects else [], effects.shown(reader)
    withheld = [each.name for each in covariates if each not in shown]
    withheld += [part.column for part in (result.labels, result.response) if part and not reader.shows(part.column)]
    return withheld + ([AUTHORS] if result.authorship and not reader.shows_authors else [])


def caveat(reader: Site) -> str:
    if reader.result.spectrum:
        who = "name" if reader.shows_authors else "number"
        hint = (
            ""
            if reader.shows_authors
            else " Voters are numbered, since names are withheld, but votes can identify them."
        )
        return f"Readers see each voter’s {who}, party and position, and some of their votes.{hint}"
    if reader.result.readership:
        return f"Who read what is not published: only what at least {LEAST_READERS} libraries have in common."
    return ""
