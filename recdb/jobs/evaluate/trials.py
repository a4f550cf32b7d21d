"""The search for a model's best settings, which sees validation parts only."""

import math
import time
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self

from recdb.errors import RecdbError, UnsuitableDataError
from recdb.jobs.evaluate.estimates import Bootstrap
from recdb.jobs.evaluate.fold import Fold, open_fold
from recdb.jobs.evaluate.method import ERRORS, METRICS
from recdb.jobs.evaluate.study import Partition, Study
from recdb.models.base import Model
from recdb.units import duration

if TYPE_CHECKING:
    from recdb.jobs.evaluate.searching import Searcher

_USUAL_TRIALS = 20
_NAME = "trial"


@dataclass(frozen=True)
class Budget:
    """The search ends with whichever runs out first."""

    trials: float
    seconds: float

    @classmethod
    def of(cls, trials: int | None, time: str | float | None) -> Self:
        if trials is not None and not (isinstance(trials, Integral) and trials >= 1):
            raise RecdbError(f"trials must be a whole number, 1 or more, not {trials!r}.")
        if time is None:
            return cls(trials or _USUAL_TRIALS, math.inf)
        text = time if isinstance(time, str) else f"{time}s"
        return cls(trials or math.inf, duration(text).total_seconds())


@dataclass(frozen=True)
class Trial:
    settings: dict[str, Any]
    """Those that the search varies."""

    score: float | None
    problem: str | None = None


@dataclass(frozen=True)
class Found:
    metric: str
    trials: list[Trial]
    best: Trial


def search(
    study: Study, parts: Partition, model: Model, searcher: "Searcher", budget: Budget
) -> Found:
    deadline, most = time.monotonic() + budget.seconds, min(budget.trials, searcher.size)

    def report(number: int) -> None:
        study.scratch.site.progress(f"trial {number}", number - 1, None if most > 1e9 else most)

    report(1)
    with ExitStack() as stack:
        folds = [stack.enter_context(open_fold(study, parts, n + 1)) for n in range(parts.folds)]
        bench = _Bench(study, folds, model)
        present = bench.attempt({name: getattr(model, name) for name in searcher.space})
        if present.score is None:
            raise UnsuitableDataError(f"Its present settings cannot be tried. {present.problem}")
        searcher.start_from(present.settings, bench.loss(present))

        trials = [present]
        while len(trials) < most and time.monotonic() < deadline:
            proposal = searcher.propose([trial.settings for trial in trials])
            if proposal is None:
                break
            report(len(trials) + 1)
            trials.append(bench.attempt(proposal))
            searcher.hear(bench.loss(trials[-1]))
        best = bench.without_idle_changes(min(trials, key=bench.loss), present)
    return Found(bench.metric, trials, best)


class _Bench:
    """Scores settings on the same folds, which are built once."""

    def __init__(self, study: Study, folds: list[Fold], model: Model) -> None:
        self.metric = "" if study.method.metrics == METRICS else study.method.metrics[0]
        self._study, self._folds, self._model = study, folds, model
        self._bootstrap = Bootstrap(study.method.seed)
        self._has_two_formulas = False

    def attempt(self, settings: Mapping[str, Any]) -> Trial:
        model = type(self._model).model_validate({**dict(self._model), **settings})
        problem = next(filter(None, (self._measure(fold, model) for fold in self._folds)), None)
        estimate = self._bootstrap.take(self._study.session, _NAME).get(self.metric)
        if estimate is None and problem is None:
            problem = (
                f"It ranks items but estimates no rating, so it has no {self.metric}."
                if self.metric in ERRORS
                else "No returning user has a relevant rating in the validation part."
            )
        return Trial(dict(settings), estimate.value if estimate and not problem else None, problem)

    def loss(self, trial: Trial) -> float:
        if trial.score is None:
            return math.inf
        return trial.score if self.metric in ERRORS else -trial.score

    def without_idle_changes(self, best: Trial, present: Trial) -> Trial:
        """A neighbour model has settings for lists alone and for ratings alone. Those that the
        metric cannot see came out at random, and would harm the other use."""
        for name, value in present.settings.items():
            if self._has_two_formulas and best.settings[name] != value:
                restored = self.attempt(best.settings | {name: value})
                best = restored if restored.score == best.score else best
        return best

    def _measure(self, fold: Fold, model: Model) -> str | None:
        if problem := fold.fit(_NAME, model):
            return problem
        fold.serve()
        shape, estimates_ratings = fold.served(_NAME)
        self._has_two_formulas = estimates_ratings and shape.endswith("neighbors")
        self.metric = self.metric or (
            "rmse" if estimates_ratings and shape == "factors" else "ndcg"
        )
        fold.measure(_NAME, self._study.method.model_copy(update={"metrics": (self.metric,)}))
        fold.drop(_NAME)
        return None
