"""Matrix Market, with a row for each document."""

from scipy import sparse

from modeling.readers.files import File
from modeling.readers.formats.counts import count_matrix
from modeling.readers.limits import Limits
from modeling.readers.table import UnreadableError, unreadable_as


def matches(head: bytes) -> bool:
    return head.lower().startswith(b"%%matrixmarket")


def read(file: File, limits: Limits) -> sparse.csr_array:
    from scipy import io

    with unreadable_as("It is not a whole Matrix Market file. Export it again."):
        documents, words, entries, *_ = io.mminfo(file.path)
        limits.check("rows", documents, file.name)
        if entries > file.size:  # The parser would set aside memory for them all.
            raise UnreadableError("It is cut short: it declares more counts than it holds. Copy it again.")
        matrix = sparse.coo_array(io.mmread(file.path, spmatrix=False))
        return count_matrix(matrix.row, matrix.col, matrix.data, (documents, words))
