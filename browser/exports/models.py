"""A fit in the layouts that other topic-model programs read, with what its editors said of the topics."""

from pathlib import Path

from browser.exports.tables import documents_of
from browser.models import Document, Fit
from modeling.exchange import arrays, ldac, pyldavis, sidecar
from modeling.exchange.model import Curation
from modeling.progress import Progress, stage


def write_arrays(fit: Fit, path: Path, progress: Progress) -> None:
    progress(0, "Writing the arrays")
    arrays.write(fit.result, path, _curation(fit))


def write_ldac(fit: Fit, folder: Path, progress: Progress) -> None:
    documents = list(documents_of(fit, stage(progress, 0, 0.3)))
    titles = (Document.heading(each.title, number, each.passage) for number, each in enumerate(documents, 1))
    sidecar.write(_curation(fit), documents, folder)
    ldac.write(fit.result, folder, titles, stage(progress, 0.3, 1))


def write_pyldavis(fit: Fit, path: Path, progress: Progress) -> None:
    pyldavis.write(fit.result, path, progress)


def _curation(fit: Fit) -> list[Curation]:
    return [Curation(topic.label, topic.note, topic.group, topic.hidden) for topic in fit.topics.all()]
