"""Optuna proposes settings, and hears how they did."""

import math
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, Literal, get_args, get_origin

import optuna
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)

from recdb.models.base import Model, Search

_RANDOM_TRIALS = 6
_MOST_REPEATS = 100
_DIGITS = 3


class Searcher:
    """Varies the settings that have a `Search` range or set choices, apart from the fixed ones."""

    def __init__(self, model: Model, fixed: Collection[str], seed: int) -> None:
        self.space = {name: values for name, values in _ranges(model) if name not in fixed}
        sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=_RANDOM_TRIALS)
        with _quiet():
            self._study = optuna.create_study(sampler=sampler, direction="minimize")

    @property
    def size(self) -> float:
        """How many different trials there can be."""
        return math.prod(
            len(values.choices) if isinstance(values, CategoricalDistribution) else math.inf
            for values in self.space.values()
        )

    def start_from(self, settings: dict[str, Any], loss: float) -> None:
        """Tell it of settings that it did not propose. Some, such as 0 for "all", lie outside."""
        space = {
            name: values
            for name, values in self.space.items()
            if not isinstance(values, IntDistribution | FloatDistribution)
            or (settings[name] is not None and values.low <= settings[name] <= values.high)
        }
        params = {name: settings[name] for name in space}
        self._study.add_trial(optuna.create_trial(params=params, distributions=space, value=loss))

    def propose(self, tried: Collection[dict[str, Any]]) -> dict[str, Any] | None:
        """New settings, rounded so that they are easy to type, or None if it finds no more."""
        for _ in range(_MOST_REPEATS):
            self._trial = self._study.ask(self.space)
            settings = {
                name: float(f"{value:.{_DIGITS}g}") if isinstance(value, float) else value
                for name, value in self._trial.params.items()
            }
            if settings not in tried:
                return settings
            with _quiet():
                self._study.tell(self._trial, state=optuna.trial.TrialState.FAIL)
        return None

    def hear(self, loss: float) -> None:
        """How the last proposal did."""
        with _quiet():
            self._study.tell(self._trial, loss)


@contextmanager
def _quiet() -> Iterator[None]:
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(verbosity)


def _ranges(model: Model) -> Iterator[tuple[str, BaseDistribution]]:
    for name, field in type(model).model_fields.items():
        search = next((mark for mark in field.metadata if isinstance(mark, Search)), None)
        if get_origin(field.annotation) is Literal:
            yield name, CategoricalDistribution(get_args(field.annotation))
        elif search and int in (field.annotation, *get_args(field.annotation)):
            yield name, IntDistribution(int(search.low), int(search.high), log=search.log)
        elif search:
            yield name, FloatDistribution(search.low, search.high, log=search.log)
