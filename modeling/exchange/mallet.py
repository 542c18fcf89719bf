"""MALLET's sampling state, or its word weights, with its doc-topics file."""

import re
from array import array
from pathlib import PurePosixPath
from urllib.parse import unquote

import numpy as np
from scipy import sparse

from modeling.document import Document
from modeling.errors import ModelingError
from modeling.exchange.matrices import distributions
from modeling.exchange.model import Model
from modeling.exchange.pile import Pile
from modeling.readers import File, Limits
from modeling.readers.decoding import open_text, read_text
from modeling.readers.files import below_shared_folders
from modeling.readers.formats.fitted import MALLET_DOC_TOPICS, MALLET_KEYS, MALLET_STATE
from modeling.readers.table import unreadable_as
from modeling.readers.values import one_line

LAYOUT = "MALLET output"
WORD_WEIGHTS = rb"(?:0\t[^\t\n]+\t\d[\d.E-]*\r?\n){2}"
# A document's first token is at place 0. A source may hold spaces, and so may a word.
OPENING = re.compile(r"^((\d+) (.*) )0 \d+ .+ \d+\s*$")
MOST_TOPICS = 10_000


def read(pile: Pile) -> Model | None:
    state = pile.take("MALLET's state", pile.starting(MALLET_STATE))
    weights = pile.take("MALLET's word weights", pile.starting(WORD_WEIGHTS))
    if not state and not weights:
        return None
    shares = pile.take("MALLET's doc-topics", pile.starting(MALLET_DOC_TOPICS))
    pile.discard(pile.starting(MALLET_KEYS))
    if state:
        return _from_state(state, shares, pile.limits)
    if not weights or not shares:
        raise ModelingError("MALLET's word weights say nothing of the documents. Add the file of --output-doc-topics.")
    topic_word, vocabulary = _read_weights(weights)
    names, doc_topic = _read_shares(shares, len(topic_word))
    if doc_topic.sum(1).min() < 0.99:
        raise ModelingError(f"{shares.name} leaves out the smaller shares. Add the file of --output-state.")
    return Model(LAYOUT, topic_word, distributions(doc_topic, shares.name), vocabulary, documents=_named(names))


def _from_state(state: File, shares: File | None, limits: Limits) -> Model:
    """The estimates that MALLET itself prints: counts of the last sample, smoothed by the priors."""
    alpha, beta, tokens, vocabulary, names = _read_state(state, limits)
    documents, words, topics = tokens.T
    listed = None
    if shares:
        names, listed = _read_shares(shares, len(alpha))
        if len(names) <= documents.max():
            raise ModelingError(f"{shares.name} has fewer documents than {state.name}. Give the files of one run.")

    def tally(rows: np.ndarray, columns: np.ndarray, *shape: int) -> sparse.csr_array:
        return sparse.csr_array((np.ones(len(rows), np.int32), (rows, columns)), shape=shape)

    assigned = tally(documents, topics, len(names), len(alpha)).toarray()
    used = assigned.any(1)
    doc_topic = distributions((assigned + alpha) * used[:, None], state.name, empty_rows=True)
    if shares and listed is not None and np.maximum(listed - doc_topic, 0)[used].sum(1).mean() > 0.4:
        raise ModelingError(f"{shares.name} and {state.name} disagree about the topics. Give the files of one run.")
    topic_word = distributions(tally(topics, words, len(alpha), len(vocabulary)).toarray() + beta, state.name)
    counts = tally(documents, words, len(names), len(vocabulary))
    return Model(LAYOUT, topic_word, doc_topic, vocabulary, counts, alpha, documents=_named(names))


def _read_state(file: File, limits: Limits) -> tuple[np.ndarray, float, np.ndarray, list[str], list[str]]:
    """α, β, a (document, word, topic) for each token, the words, and the documents' sources."""
    tokens, words, sources = array("i"), dict[int, str](), dict[int, str]()
    with unreadable_as(f"{file.name} is cut short or has been edited. Copy it again."), open_text(file.path) as stream:
        stream.readline()
        alpha, (beta,) = (np.array(stream.readline().partition(":")[2].split(), np.float64) for _ in range(2))
        opening, document = "\n", 0
        for line in filter(str.strip, stream):
            if not line.startswith(opening):
                opening, number, source = OPENING.findall(line)[0]
                document = int(number)
                sources[document] = "" if source == "NA" else source
            _, index, rest = line[len(opening) :].split(" ", 2)
            words[word := int(index)], _, topic = rest.rstrip().rpartition(" ")
            tokens.extend((document, word, int(topic)))
        table = np.asarray(tokens).reshape(-1, 3)
        limits.check("rows", table[:, :2].max(), file.name)
        if table.min() < 0 or not table[:, 2].max() < len(alpha) <= MOST_TOPICS:
            raise ValueError
    vocabulary = [words.get(word) or f"word{word}" for word in range(max(words) + 1)]
    return alpha, beta, table, vocabulary, [sources.get(row, "") for row in range(max(sources) + 1)]


def _read_weights(file: File) -> tuple[np.ndarray, list[str]]:
    with unreadable_as(f"{file.name} is cut short or has been edited. Copy it again."):
        topics, words, weights = zip(
            *(line.split("\t") for line in read_text(file.path).split("\n") if line), strict=True
        )
        vocabulary = list(words[: topics.count("0")])
        matrix = np.array(weights, np.float64).reshape(int(topics[-1]) + 1, len(vocabulary))
    return distributions(matrix, file.name), vocabulary


def _read_shares(file: File, topics: int) -> tuple[list[str], np.ndarray]:
    """Rows of every share, or of topic and share pairs. The header cannot be trusted to say which."""
    names, rows = [], []
    fault = f"{file.name} does not hold the shares of {topics} topics. Give the files of one run."
    with unreadable_as(fault), open_text(file.path) as stream:
        for line in stream:
            if line.strip() and not line.startswith("#"):
                _, name, *cells = line.rstrip().split("\t" if "\t" in line else None)
                values, row = np.array([cell.replace(",", ".") for cell in cells], np.float64), np.zeros(topics)
                if len(cells) % 2 == 0 and all(map(str.isdigit, cells[::2])):
                    row[values[::2].astype(int)] = values[1::2]
                else:
                    row = values.reshape(topics)
                names.append(name)
                rows.append(row)
        return names, np.stack(rows)


def _named(names: list[str]) -> list[Document]:
    """Paths lose the folders that they share, which tell only of somebody's disk."""
    names = [unquote(name) if name.startswith("file:") else name for name in names]
    paths = [name.replace("\\", "/") for name in names]
    if not all("/" in path and not path.startswith("http") for path in paths if path):
        return [Document("", id=one_line(name)) for name in names]
    return [Document("", one_line(PurePosixPath(path).stem), one_line(path)) for path in below_shared_folders(paths)]
