"""Storing a finished fit, with all that its pages need ready."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from itertools import chain, islice
from typing import Any

import numpy as np
from django.db.models.functions import Left

from browser.jobs.attempt import Attempt
from browser.models import Corpus, Fit, Topic
from browser.models.stored import slug_of
from modeling import ModelingError, TopicFit, store
from modeling.analysis import index as indexes
from modeling.analysis import reading, tokens, verdicts, words
from modeling.analysis.ranking import top
from modeling.progress import Progress

TOP_WORDS = 12
PHRASES = 10
SENTENCES = 3
# Phrases and sentences are drawn from this much of a topic's top documents.
READ_DOCUMENTS, READ_WORDS, READ_CHARACTERS_EACH = 60, 4000, 30_000
Texts = dict[int, reading.Tagged]  # By row.


def write(attempt: Attempt, corpus: Corpus, result: TopicFit, progress: Progress) -> list[Topic]:
    """Write the fit, its index and its draw to the attempt's folder. Returns its topics, unsaved."""
    progress(0, "Indexing the topics")
    index = indexes.without_maps(result)
    store.save(result, attempt.folder / "fit")
    progress(0.25, "Checking the topics")
    draw = tokens.draw(result)
    store.save(draw, attempt.folder / "draw")
    topics = []
    with ThreadPoolExecutor(1) as aside:
        mapping = aside.submit(indexes.with_maps, result, index)
        described = zip(_typical_texts(corpus, result, index), verdicts.check(result, draw), strict=True)
        for topic, (texts, diagnosis) in enumerate(described):
            progress(0.3 + 0.65 * topic / len(result.topic_word), "Describing the topics")
            topics.append(_topic(result, index, topic, texts, diagnosis))
    store.save(mapping.result(), attempt.folder / "index")
    return topics


def commit(attempt: Attempt, corpus: Corpus, name: str, result: TopicFit, topics: list[Topic], **fields: Any) -> Fit:
    """Make the rows for what `write` wrote. Call it inside `attempt.finishing()`."""
    if not Corpus.objects.filter(pk=corpus.pk).exists():
        raise ModelingError(f"The corpus {corpus.slug} was deleted while it was being fitted.")
    if corpus.fits.filter(slug=slug_of(name)).exists():
        raise ModelingError(f"{corpus.slug} already has a fit called {slug_of(name)}. Choose another name.")
    sizes = {"topic_count": len(topics), "document_count": len(result.corpus)}
    fields["naming_column"] = result.labels.column if result.labels else ""
    fit = corpus.fits.create(slug=slug_of(name), title=name, folder=attempt.job.folder, **sizes, **fields)
    for topic in topics:
        topic.fit = fit
    Topic.objects.bulk_create(topics)
    attempt.job.result_url = fit.get_absolute_url()
    return fit


def stored(fit: int) -> Fit:
    """The fit that a job is about."""
    if row := Fit.objects.filter(pk=fit).first():
        return row
    raise ModelingError("The fit has been deleted.")


def _topic(result: TopicFit, index: indexes.Index, topic: int, texts: Texts, diagnosis: verdicts.Diagnosis) -> Topic:
    sentences = reading.best_sentences(result, texts, topic, SENTENCES)
    name = "" if result.names is None else str(result.names[topic])
    return Topic(
        number=topic + 1,
        share=float(result.shares[topic]),
        automatic_label=name or words.label(result, index, topic, texts.values()),
        words=[result.vocabulary[word] for word in top(result.topic_word[topic], TOP_WORDS)],
        phrases=reading.phrases(texts.values(), topic, PHRASES),
        sentences=[[row + 1, sentence] for sentence, row in sentences.items()],
        diagnostics=asdict(diagnosis),
    )


def _typical_texts(corpus: Corpus, result: TopicFit, index: indexes.Index) -> Iterator[Texts]:
    """Those of each topic in turn. They are tagged as one stream, in which most words have come before."""
    chosen = [_typical_rows(result, index, topic) for topic in range(len(result.topic_word))]
    tagged = reading.tag_documents(result, chain.from_iterable(_texts(corpus, rows) for rows in chosen))
    return (dict(islice(tagged, len(rows))) for rows in chosen)


def _typical_rows(result: TopicFit, index: indexes.Index, topic: int) -> list[int]:
    rows = top(index.shares(topic) * index.evidence, READ_DOCUMENTS)
    return sorted(rows[: max(5, np.searchsorted(np.cumsum(result.corpus.lengths[rows]), READ_WORDS))].tolist())


def _texts(corpus: Corpus, rows: list[int]) -> list[tuple[int, str]]:
    documents = corpus.documents.filter(number__in=[row + 1 for row in rows])
    found = dict(documents.values_list("number", Left("text", READ_CHARACTERS_EACH)))
    return [(row, found.get(row + 1, "")) for row in rows]  # There are none once the corpus has been deleted.
