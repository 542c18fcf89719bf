"""What a model family declares. Forms, command-line flags and the reference table are made from it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Generic, TypeVar

import numpy as np
from scipy import sparse

from modeling.corpus import Corpus
from modeling.options import Options, option
from modeling.progress import Progress
from modeling.result import Method, TopicFit

__all__ = ["SAMPLING", "Aim", "Family", "OnCluster", "Options", "Start", "option"]

SAMPLING = "collapsed Gibbs sampling with shifted-tower moves (after Suwa 2022)"  # What `Sampler` does, for a paper.


class Aim(StrEnum):
    """What a user wants to learn. The form offers the families under these headings, in this order."""

    THEMES = "Find the themes"
    STRUCTURE = "See how themes relate"
    TIME = "Follow change over time"
    METADATA = "Use what you know about the documents"
    NETWORKS = "Use links, readers or votes"
    METHODS = "Other methods, for comparison"


@dataclass(frozen=True, eq=False)
class Start:
    """Topics to begin a fit from. Every value is above zero."""

    doc_topic: np.ndarray  # (documents, topics)
    topic_word: np.ndarray  # (topics, words)


OwnOptions = TypeVar("OwnOptions", bound=Options)


@dataclass(frozen=True)
class OnCluster(Generic[OwnOptions]):
    """How a family is fitted on a Dask cluster."""

    suits: Callable[[OwnOptions], bool]
    memory: Callable[[Corpus, OwnOptions], int]  # The bytes needed on the machine that gathers the result.
    fit: Callable[[Corpus, OwnOptions, Progress, str], TopicFit]  # The last is the scheduler's address.


@dataclass(frozen=True)
class Family(Generic[OwnOptions]):
    key: str
    title: str
    use: str  # A plain sentence on when to choose it.
    paper: str
    options: type[OwnOptions]
    memory: Callable[[Corpus, OwnOptions], int]  # The bytes that a fit will need at its peak.
    fit: Callable[[Corpus, OwnOptions, Progress], TopicFit]
    infer: Callable[[TopicFit, sparse.csr_array], np.ndarray]  # Shares of new documents; zeros for an empty one.
    # Each names what the corpus lacks for these options, as a plain sentence, or returns "".
    needs: tuple[Callable[[Corpus, OwnOptions], str], ...] = ()
    method: str | Callable[[Method], str] = ""  # How it is fitted, in sentences for a paper; a function if fits differ.
    steady: bool = False  # Any seed gives nearly the same topics, so other seeds alone would test nothing.
    by_chance: dict[str, Any] = field(default_factory=dict)  # The settings that leave its start to the seed.
    # Fits from given topics, which lets users merge and split them.
    resume: Callable[[Corpus, OwnOptions, Progress, Start], TopicFit] | None = None
    # Where `fit` does much more than find topics, such as testing itself with further fits: the same model without.
    topics_alone: Callable[[Corpus, OwnOptions, Progress], TopicFit] | None = None
    on_cluster: OnCluster[OwnOptions] | None = None
    economy: str = "Use fewer topics or a smaller vocabulary."  # Advice for a fit that would not fit in memory.
    aim: Aim = Aim.THEMES
    sized: bool = True  # False where the number of topics is found, or follows from other options.
    predicts: bool = True  # False where weights are not probabilities, so that a held-out score would mean nothing.
    # What a user should know before the fit is queued, such as values that are missing: counted, named, in sentences.
    remarks: Callable[[Corpus, OwnOptions], list[str]] = lambda corpus, options: []

    def described(self, method: Method) -> str:
        """The sentences on one fit's method."""
        return self.method(method) if callable(self.method) else self.method
