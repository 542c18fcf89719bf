"""The output of Blei and Gerrish's DTM program."""

import re

import numpy as np

from modeling import dates, periods
from modeling.document import Document
from modeling.errors import ModelingError
from modeling.exchange.companions import take_vocabulary
from modeling.exchange.ldac import read_settings
from modeling.exchange.matrices import distributions
from modeling.exchange.model import Model
from modeling.exchange.pile import Pile
from modeling.parts.drift import WordsOverTime
from modeling.readers import File
from modeling.readers.decoding import read_text
from modeling.readers.formats import dtm


def read(pile: Pile) -> Model | None:
    if not (files := pile.named(r"topic-\d+-var-e-log-prob\.dat")):
        return None
    pile.discard(files)
    files.sort(key=_topic)
    settings = read_settings(pile.take("the model's info.dat", pile.named(r"info\.dat")))
    if list(map(_topic, files)) != list(range(len(files))) or settings.get("num_topics", len(files)) != len(files):
        raise ModelingError("The topic-NNN-var-e-log-prob.dat files are not those of one whole run. Give all of them.")
    if not (gam := pile.take("the topics of each document", pile.named(r"gam\.dat"))):
        raise ModelingError("This DTM output lacks gam.dat, the topics of each document. Add it.")
    sequence = pile.take("the time slices", pile.named(r"(.*[._-])?seq\.(dat|txt)"))
    slices = dtm.slices(sequence, pile.limits) if sequence else []
    pile.discard(pile.named(r"topic-\d+-.*\.dat|initial-lda.*|em_log\.dat|lhoods\.dat|influence_time-\d+"))
    vocabulary, values = take_vocabulary(pile), len(_numbers(files[0]))
    declared = read_text(sequence.path).split()[0] if sequence else values // len(vocabulary) if vocabulary else 0
    if not (count := int(settings.get("seq_length") or declared)):
        raise ModelingError("Add info.dat or the -seq.dat file, which say how many time slices this DTM output has.")
    logs = (_numbers(file, count, values).T for file in files)
    weights = np.stack([distributions(each, file.name, logs=True) for file, each in zip(files, logs, strict=True)], 1)
    doc_topic = distributions(_numbers(gam, len(files)), gam.name, empty_rows=True)
    of_document = np.array(slices, np.int32) - 1 if slices else np.full(len(doc_topic), periods.OUTSIDE, np.int32)
    if len(of_document) != len(doc_topic) or of_document.max() >= count:
        raise ModelingError(f"The time slices do not fit the {len(doc_topic):,} documents of {gam.name}. Check them.")
    use = np.array([doc_topic[of_document == period].sum(0) for period in range(count)]) + 1e-9
    names = [f"Slice {number}" for number in range(1, count + 1)]
    return Model(
        "DTM output",
        distributions(np.einsum("pt,ptw->tw", use, weights), "the topics"),
        doc_topic,
        vocabulary,
        words_over_time=WordsOverTime(names, np.full((count, 2), dates.UNDATED, np.int32), of_document, weights),
        documents=[Document("", metadata={dtm.SLICE: number}) for number in slices],
        remarks=["A topic's words are their mean over the time slices, weighted by how much each slice uses it."],
        spare_words=True,
    )


def _topic(file: File) -> int:
    return int(re.findall(r"\d+", file.base_name)[0])


def _numbers(file: File, columns: int = 1, expected: int | None = None) -> np.ndarray:
    """A flat list of numbers, folded into rows."""
    try:
        numbers = np.array(read_text(file.path).split(), np.float64)
        if not len(numbers) or expected not in (None, len(numbers)):
            raise ValueError
        return numbers.reshape(-1, columns)
    except ValueError:
        raise ModelingError(f"{file.name} is cut short, or belongs to another run. Copy it again.") from None
