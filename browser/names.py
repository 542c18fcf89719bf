"""Naming corpora and fits. The whole site shares addresses, but an editor is told only of their own corpora.

An editor of None is a command, which reaches every corpus and means exactly the address that it names.
"""

from itertools import count

from django.contrib.auth.models import User

from browser.models import Corpus, Fit, Job
from browser.models.stored import SLUG_LENGTH, slug_of
from modeling import ModelingError

TITLE_LENGTH = 200
MAKING_FITS = ("fit", "import_model", "refit", "update")  # The tasks whose `name` will be a fit's.


def own_corpus(name: str, editor: User | None) -> Corpus | None:
    """The corpus that this editor means by a name."""
    slug, corpora = slug_of(name), Corpus.objects.ready()
    if not editor:
        return corpora.filter(slug=slug).first()
    own = corpora.editable_by(editor)
    numbered = (each for each in own.filter(slug__startswith=_stem(slug)) if slug_of(each.title) == slug)
    return own.filter(slug=slug).first() or next(numbered, None)


def is_taken(name: str, editor: User | None) -> bool:
    coming = Job.objects.active().filter(corpus_slug=slug_of(name))
    if not editor:
        return coming.exists() or Corpus.objects.filter(slug=slug_of(name)).exists()
    return bool(own_corpus(name, editor)) or coming.filter(owner=editor).exists()


def free_slug(name: str, editor: User | None) -> str:
    """The address for a new corpus. If only someone else has that name, it gets a number and no complaint."""
    if not (slug := slug_of(name)) or len(name) > TITLE_LENGTH:
        raise ModelingError(f"A corpus's name needs a letter or digit, and at most {TITLE_LENGTH} characters.")
    if is_taken(name, editor):
        raise ModelingError(f"There is already a corpus called {slug}. Choose another name, or add to it.")
    if not editor:
        return slug
    # Jobs are tied to a corpus by its address, so even a failed import keeps that from other people.
    jobs = Job.objects.active() | Job.objects.exclude(owner=editor)
    slugs = (f"{_stem(slug)}-{number}" if number > 1 else slug for number in count(1))
    return next(
        each
        for each in slugs
        if not (Corpus.objects.filter(slug=each).exists() or jobs.filter(corpus_slug=each).exists())
    )


def free_fit_name(corpus: Corpus | None, name: str, default: str = "") -> str:
    """The name, if a new fit may have it. In place of an empty one, the default, numbered if need be."""
    taken: set[str] = set()
    if corpus:  # Or it is yet to be made.
        coming = Job.objects.active().filter(corpus_slug=corpus.slug, task__in=MAKING_FITS)
        taken = {*corpus.fits.values_list("slug", flat=True), *(slug_of(each.arguments["name"]) for each in coming)}
    numbered = (default + (f" ({number})" if number > 1 else "") for number in count(1))
    name = name or next(each for each in numbered if slug_of(each) not in taken)
    if not slug_of(name) or len(name) > Fit.TITLE_LENGTH:
        raise ModelingError(f"A fit's name needs a letter or digit, and at most {Fit.TITLE_LENGTH} characters.")
    if corpus and slug_of(name) in taken:
        raise ModelingError(f"{corpus.slug} already has a fit called {slug_of(name)}. Choose another name.")
    return name


def _stem(slug: str) -> str:
    return slug[: SLUG_LENGTH - 6].rstrip("-_")
