"""Comparing and tuning models."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Unpack

from recdb.database.base import Part

if TYPE_CHECKING:
    from pandas import DataFrame

    from recdb.jobs.evaluate import MethodOptions, Models, Tuning


class Evaluating(Part):
    def evaluate(
        self,
        models: "Models | None" = None,
        *,
        settings: Mapping[str, object] | None = None,
        metrics: str | Iterable[str] | None = None,
        details: bool = False,
        **method: Unpack["MethodOptions"],
    ) -> "DataFrame":
        """Measure models on hidden ratings, beside popular and trending. Nothing served changes.

        The columns are model, metric, value, low and high. `attrs["verdict"]` says which model is
        best, and `attrs["evaluation"]` is all that the command prints. `settings` change the named
        models for this run; `details` adds rows for folds, differences and counts.
        """
        from recdb.jobs.evaluate import Method, evaluate

        found = evaluate(self._site, models, settings or {}, Method.of(method, metrics))
        return found.frame(details)

    def tune(
        self,
        model: str,
        *,
        trials: int | None = None,
        time: str | float | None = None,
        metric: str | None = None,
        settings: Mapping[str, object] | None = None,
        apply: bool = False,
        **method: Unpack["MethodOptions"],
    ) -> "Tuning":
        """Search for better settings on a validation part, and try the best on a test part.

        The search ends after `trials`, or after a `time` such as "10m"; with neither, after 20
        trials. `settings` are held fixed. `apply` trains the model with what was found.
        """
        from recdb.jobs.evaluate import Budget, Method, tune

        way = Method.of(method, None if metric is None else [metric])
        return tune(self._site, model, settings or {}, way, Budget.of(trials, time), apply)
