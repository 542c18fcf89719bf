"""Make a new fit from an old one and the changes planned for it."""

import re
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import numpy as np

from browser import names
from browser.jobs import fits
from browser.jobs.attempt import Attempt
from browser.jobs.tasks.fit import queue_held_out
from browser.models import Change, Fit, Job, Topic
from modeling import TopicFit
from modeling.analysis import matching
from modeling.analysis.revising import Revision, held, revise
from modeling.progress import stage

CAME_APART = " (this did not hold: no new topic has most of the words of both)"
IMPORTED_NUMBER = re.compile(r"This is topic \d+ of the imported .*?, counting from 0\.")  # Untrue of a refit.


def revision_of(changes: Iterable[Change]) -> Revision:
    changes = list(changes)
    return Revision(
        stop_words=tuple(each.word for each in changes if each.kind == Change.Kind.STOP_WORD),
        merge=tuple(tuple(each.topics) for each in changes if each.kind == Change.Kind.MERGE),
        split=tuple(each.topics[0] for each in changes if each.kind == Change.Kind.SPLIT),
    )


def job(fit: Fit, name: str, **fields: Any) -> Job:
    changes = list(fit.changes.all())
    revision = revision_of(changes)
    revision.check(fit.result)
    name = names.free_fit_name(fit.corpus, name, f"{revision.topics(fit.result)} topics, revised")
    planned = [each.pk for each in changes]
    arguments = {"fit": fit.pk, "name": name, "revision": asdict(revision), "changes": planned}
    title = f"Refitting {fit.title} as {name}"
    return Job(task="refit", title=title, arguments=arguments, corpus_slug=fit.corpus.slug, **fields)


def run(attempt: Attempt, fit: int, name: str, revision: dict[str, Any], changes: list[int]) -> None:
    old = fits.stored(fit)
    result = revise(old.result, progress=stage(attempt.progress, 0, 0.85), **attempt.resuming, **revision)
    flows = matching.flows(old.result, result)
    record = {"stop_words": revision["stop_words"], "changes": _record(Revision(**revision), flows)}
    store_successor(attempt, old, name, result, flows, record, changes)


def store_successor(
    attempt: Attempt, old: Fit, name: str, result: TopicFit, flows: np.ndarray, record: dict[str, Any], done: list[int]
) -> None:
    """Finish with a fit that began from `old`, and keeps what editors said of it. `done` are the changes it made."""
    corpus = attempt.corpus
    topics = fits.write(attempt, corpus, result, stage(attempt.progress, 0.85, 1))
    take_over_labels(list(fits.stored(old.pk).topics.all()), flows, topics)
    with attempt.finishing():
        descent = {"parent": Fit.objects.filter(pk=old.pk).first(), "revision": {"from": old.title, **record}}
        queue_held_out(attempt, fits.commit(attempt, corpus, name, result, topics, creators=old.creators, **descent))
        Change.objects.filter(pk__in=done).delete()


def _record(revision: Revision, flows: np.ndarray) -> list[str]:
    """The merges and splits. The model is free to part merged topics again, so the record says if it did."""
    merges = [
        str(Change(kind=Change.Kind.MERGE, topics=topics)) + ("" if held(topics, flows) else CAME_APART)
        for topics in revision.merge
    ]
    return merges + [str(Change(kind=Change.Kind.SPLIT, topics=[topic])) for topic in revision.split]


def take_over_labels(theirs: list[Topic], flows: np.ndarray, topics: list[Topic]) -> None:
    hidden = np.array([topic.hidden for topic in theirs])
    for row, topic in enumerate(topics):
        topic.hidden = matching.made_of(flows, row, hidden)
        # What was said of a hidden topic is not said of one that readers will see.
        sources = [theirs[each] for each in matching.forebears(flows, row) if hidden[each] == topic.hidden]
        topic.own_label = _first(source.own_label for source in sources)
        topic.group = _first(source.group for source in sources)
        topic.note = _first(IMPORTED_NUMBER.sub("", source.note).strip() for source in sources)


def _first(texts: Iterable[str]) -> str:
    return next(filter(None, texts), "")
