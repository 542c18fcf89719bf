"""What a fit is and how it was made, in words that can go into a paper."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from browser.addresses import Query
from browser.formats import counted
from browser.navigation import TABS, Tab
from browser.pages import page
from browser.site import Site
from modeling import families
from modeling.result import Method
from modeling.text.languages import NAMES

REFITTED = "It was a refit of an earlier model, with changes chosen by an editor."
UPDATED = "It began from the topics of an earlier model, which was fitted before some documents were added."


@dataclass(frozen=True)
class About:
    about: str
    description: str
    credit: str
    method: str
    paper: str
    settings: dict[str, Any]
    versions: dict[str, str]
    unmodelled_count: int


TABS.append(lambda site: Tab(90, "About", ("about",)))


@page("about/", "fit/about.html")
def about(site: Site, query: Query) -> About:
    fit, method = site.fit, site.result.method
    return About(
        about=fit.about,
        description=fit.corpus.description,
        credit=fit.corpus.credit,
        method=" ".join([*_corpus_sentences(site), *_model_sentences(site)]),
        paper=families.get(method.family).paper if method else "",
        settings=_settings(site, method) if method else {},
        versions=method.versions if method else {},
        unmodelled_count=fit.document_count - site.modelled_count,
    )


def _settings(site: Site, method: Method) -> dict[str, Any]:
    """Without those that name a withheld column, since even a name can say too much."""
    family = families.get(method.family)
    withheld = {name for name in site.result.corpus.metadata if not site.shows(name)}
    picks = [each.name for each in family.options.declared() if each.columns]
    unused = [name for name in picks if withheld.intersection(np.atleast_1d(method.options[name]).tolist())]
    unused += [] if family.sized else ["topics"]
    options = {name: value for name, value in method.options.items() if name not in unused}
    return {"model": method.family, **options, "threads": method.threads}


def _corpus_sentences(site: Site) -> list[str]:
    corpus, passage_words = site.result.corpus, site.fit.corpus.passage_words
    texts = counted(int(np.count_nonzero(np.diff(corpus.sources))) + 1, "document")
    split = f", split into {len(corpus):,} passages of about {passage_words:,} words" if passage_words else ""
    sentences = [f"The corpus has {texts}{split}."]
    if (lexicon := corpus.lexicon) and (account := corpus.account):
        languages = " and ".join(NAMES[code] for code in account.languages if code in NAMES)
        limits, added = account.thresholds, len(account.preparation.stop_words)
        steps = ["Texts were tokenised and lower-cased"]
        steps += ["frequent phrases were joined"] if any(lexicon.phrases) else []
        steps += [f"words were reduced to their {lexicon.endings}"] if lexicon.endings != "keep" else []
        removed = [f"{languages} stop words"] if languages else []
        removed += [counted(added, "further stop word")] if added else []
        removed += [f"words in fewer than {limits.min_documents} {site.noun}s"] if limits.min_documents > 1 else []
        removed += [f"words in over {limits.max_share:.0%} of {site.noun}s"] if limits.max_share < 1 else []
        removed += [f"all but the {limits.max_words:,} commonest"] if len(corpus.vocabulary) >= limits.max_words else []
        sentences += [f"{'; '.join(steps)}."] if corpus.tokens is not None and len(corpus.tokens) else []
        sentences += [f"These were removed: {', '.join(removed)}."] if removed else []
    tokens = f"{counted(int(corpus.lengths.sum()), 'token')} of " if site.result.counted else ""
    words = tokens + counted(len(corpus.vocabulary), "word type")
    sentences.append(f"That gives {words} in {counted(site.modelled_count, site.noun)}.")
    return sentences


def _model_sentences(site: Site) -> list[str]:
    method, trace, topics = site.result.method, site.result.trace, site.fit.topic_count
    if not method:
        return [f"The model has {topics} topics. It was fitted elsewhere and imported into Topicarium."]
    family = families.get(method.family)
    software = ", ".join(f"{name} {each}" for name, each in method.versions.items())
    ending = "met its test of convergence" if trace.converged else "stopped without meeting its test of convergence"
    return [
        f"A model with {topics} topics was fitted with seed {method.options['seed']}, following {family.paper}.",
        family.described(method),
        *([UPDATED if "added" in site.fit.revision else REFITTED] if site.fit.revision else []),
        *([f"The fit {ending} after {counted(trace.steps[-1], 'iteration')}."] if trace.steps else []),
        f"A topic’s share is its mean proportion over the modelled {site.noun}s, and similarity is Hellinger distance.",
        f"Software: {software}.",
    ]
