"""Take a sampler from its start to settled topics: cool its priors, learn them, then average."""

import math
from typing import Any, Self

import numpy as np

from modeling.checkpoints import Checkpoint, State
from modeling.family import Start
from modeling.kernels.gibbs import OVERWHELMING, Sampler
from modeling.kernels.priors import learn_doc_prior, learn_word_prior
from modeling.progress import Progress
from modeling.result import Trace

# A run is planned as equal rounds of sweeps. Learning takes more of them while the fit still improves.
COOLING_ROUNDS, LEARNING_ROUNDS, AVERAGING_ROUNDS = 8, 3, 9
ROUNDS = COOLING_ROUNDS + LEARNING_ROUNDS + AVERAGING_ROUNDS
MOST_LEARNING_ROUNDS = 60
TOLERANCE = 0.002  # Nats per word, gained in a round.
GAIN_DECAY = 0.8  # What is usually left of that gain one round later. It serves only to foretell the end.
AVERAGED_PER_ROUND = 2
# Work is tokens × (topics + 64), about the cost of a sweep. A fit with less runs longer, since it is noisier and cheap.
USUAL_SWEEPS, USUAL_WORK, LEAST_STRETCH, MOST_STRETCH = 160, 1.6e8, 0.75, 1.25
PATIENT_STRETCH = 1.875  # For plain LDA from a random start, whose sweeps are cheap and go on improving a small fit.
DEALING_SWEEPS = 5  # To deal the tokens to given topics, which are held fixed meanwhile.
WORK_PER_REPORT = 5e8  # Of progress: about a twentieth of a second.
# The first priors are these parts of the mean count in a cell of their table, and cool to `COOLED` of that.
FIRST_ALPHA, FIRST_BETA, COOLED = 0.1, 0.12, 0.4
MOST_BETA = 0.25  # From a higher β, large topics swallow small ones.
USUAL_ALPHA, LONG_ALPHA, MOST_ALPHA = 0.5, 0.02, 2.0  # Past the usual, α takes a smaller part: only long texts need it.
LEAST_BETA = 0.01  # With many topics the likeliest β is lower, but then topics fit single documents and predict worse.


class Schedule:
    """A family with priors of its own overrides `set_priors` and `learn_alpha`."""

    # Every array and number that the rounds change, for a checkpoint. Empty where a run cannot be resumed from one.
    kept: tuple[str, ...] = ("alpha", "beta")

    def __init__(
        self, sampler: Sampler, progress: Progress, sweeps: int | None = None, most_stretch: float = MOST_STRETCH
    ) -> None:
        """Given `sweeps`, which must be at least `ROUNDS`, it makes exactly that many."""
        tokens, topics = int(sampler.lengths.sum()), sampler.topics
        mean_count = tokens / np.count_nonzero(sampler.lengths) / topics
        stretch = min(max((USUAL_WORK / (tokens * (topics + 64))) ** 0.25, LEAST_STRETCH), most_stretch)
        self.sampler = sampler
        self.alpha = np.full(
            topics, min(FIRST_ALPHA * mean_count, max(USUAL_ALPHA, LONG_ALPHA * mean_count), MOST_ALPHA)
        )
        self.beta = min(max(FIRST_BETA * tokens / sampler.word_counts.size, LEAST_BETA / COOLED), MOST_BETA)
        self._progress, self._planned = progress, sweeps or round(USUAL_SWEEPS * stretch)
        self._exact, self._rounds = bool(sweeps), ROUNDS  # The planned sweeps are shared among so many rounds.
        self._at_once = math.ceil(WORK_PER_REPORT / (tokens * (topics + 64)))
        self._steps: list[int] = []
        self._values: list[float] = []
        self._fraction = 0.0
        self._made = np.zeros(3, int)  # The rounds of each stage so far.

    @classmethod
    def of_lda(cls, sampler: Any, progress: Progress, sweeps: int | None, topic_word: np.ndarray | None = None) -> Self:
        """Plain LDA's. Topics that are roughly right, (topics, words), take the place of the cooling."""
        if topic_word is None:
            return cls(sampler, progress, sweeps, PATIENT_STRETCH)
        schedule = cls(sampler, progress, sweeps)
        sampler.set_priors(schedule.alpha, topic_word.T * np.float32(OVERWHELMING))
        sampler.sweeps([False] * DEALING_SWEEPS)
        schedule._made[0] = COOLING_ROUNDS
        schedule._rounds -= COOLING_ROUNDS if sweeps else 0
        return schedule

    def run(self, start: Start | None = None) -> Trace:
        """From a `start`, it skips the cooling, whose high priors would blur the topics that it was given."""
        checkpoint = Checkpoint() if self.kept else None
        if checkpoint and (saved := checkpoint.load()):
            self._restore(saved)
        elif start:
            self.sampler.start_from(start.doc_topic, start.topic_word)
            self._made[0] = COOLING_ROUNDS
        while self._made[2] < AVERAGING_ROUNDS:
            self._made[self._next_round()] += 1
            if checkpoint:
                checkpoint.offer(self._state)
        converged = not _rounds_to_settle(self._values[:-AVERAGING_ROUNDS])
        return Trace("Log likelihood per word", self._steps, self._values, converged)

    def set_priors(self) -> None:
        self.sampler.set_priors(self.alpha, self.beta)

    def learn_alpha(self) -> None:
        self.alpha = learn_doc_prior(self.sampler.doc_counts, self.sampler.lengths, self.alpha)

    def _next_round(self) -> int:
        """Make a round, and return the number of its stage."""
        cooled, learned, averaged = self._made.tolist()
        if cooled < COOLING_ROUNDS:
            self._round("Finding topics", ROUNDS - cooled)
            self.alpha *= COOLED ** (1 / COOLING_ROUNDS)
            self.beta *= COOLED ** (1 / COOLING_ROUNDS)
            return 0
        self.learn_alpha()
        self.beta = max(learn_word_prior(self.sampler.word_counts, self.sampler.totals, self.beta), LEAST_BETA)
        left = LEARNING_ROUNDS - learned if learned < LEARNING_ROUNDS else _rounds_to_settle(self._values)
        if left and learned < (LEARNING_ROUNDS if self._exact else MOST_LEARNING_ROUNDS) and not averaged:
            self._round("Refining topics", left + AVERAGING_ROUNDS)
            return 1
        self._round("Settling topics", AVERAGING_ROUNDS - averaged, average=True)
        return 2

    def _round(self, activity: str, rounds_left: int, average: bool = False) -> None:
        first, end = (self._planned * (len(self._steps) + more) // self._rounds for more in (0, 1))
        step = (1 - self._fraction) / rounds_left / (end - first)  # What is left, shared out: it never goes back.
        gap, logs = math.ceil((end - first) / AVERAGED_PER_ROUND), []
        averaged = [average and left % gap == 0 for left in reversed(range(end - first))]
        self.set_priors()
        for done in range(0, len(averaged), self._at_once):
            logs += self.sampler.sweeps(batch := averaged[done : done + self._at_once])
            self._fraction = min(self._fraction + step * len(batch), 1)
            self._progress(self._fraction, activity)
        self._steps.append(end)
        self._values.append(float(np.mean(logs)))

    def _state(self) -> State:
        own = {name: getattr(self, name) for name in (*self.kept, "_steps", "_values", "_fraction", "_made")}
        return own | {f"sampler.{name}": value for name, value in self.sampler.state().items()}

    def _restore(self, saved: State) -> None:
        for name in (*self.kept, "_steps", "_values", "_fraction", "_made"):
            setattr(self, name, saved[name] if isinstance(getattr(self, name), np.ndarray) else saved[name].tolist())
        self.sampler.restore({name.removeprefix("sampler."): value for name, value in saved.items()})
        self.set_priors()


def _rounds_to_settle(values: list[float]) -> int:
    gain = (values[-1] - values[-3]) / 2
    return math.ceil(math.log(TOLERANCE / gain, GAIN_DECAY)) if gain > TOLERANCE else 0
