"""Tune: search on a validation part, try the winner on a test part, and perhaps train it."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from recdb.errors import RecdbError, UnsuitableDataError
from recdb.jobs.evaluate.job import Roster, compare
from recdb.jobs.evaluate.method import METRICS, REACH, Method
from recdb.jobs.evaluate.results import Evaluation, aligned
from recdb.jobs.evaluate.study import open_study
from recdb.jobs.evaluate.trials import Budget, Found, search
from recdb.jobs.evaluate.verdict import standing
from recdb.jobs.managing import train
from recdb.models import configure
from recdb.store.reading import no_database
from recdb.store.session import Rows
from recdb.store.site import Site

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, repr=False)
class Tuning:
    model: str
    algorithm: str
    settings: dict[str, Any]
    """The best that were found, for `train`."""

    _found: Found
    _validation_part: str
    _test: Evaluation
    applied: bool = False

    @property
    def metric(self) -> str:
        return self._test.method.label(self._found.metric)

    @property
    def trials(self) -> "DataFrame":
        """Each trial's settings and its score on the validation part. The first is the present."""
        trials = self._found.trials
        rows = [
            (number, trial.score, *map(trial.settings.get, trials[0].settings), trial.problem)
            for number, trial in enumerate(trials, start=1)
        ]
        return Rows(("trial", self.metric, *trials[0].settings, "problem"), rows).frame()

    @property
    def comparison(self) -> "DataFrame":
        """As from `evaluate`: the present model and the tuned one, on the test part."""
        return self._test.frame()

    @property
    def command(self) -> str:
        """What trains the model with the best settings."""
        words = ["recdb", "train", self.algorithm]
        if self.model != self.algorithm:
            words += ["--name", self.model]
        for name, value in self.settings.items():
            words += ["--set", f"{name}={value}"] if value is not None else []
        return shlex.join(words)

    @property
    def _lead(self) -> int | None:
        """The tuned model's `standing` beside the present one on the test part, if it is known."""
        estimates = self._test.of(self._found.metric)
        tuned, present = estimates.get(_tuned(self.model)), estimates.get(self.model)
        return standing(tuned, present, self._found.metric) if tuned and present else None

    def __repr__(self) -> str:
        trials = self._found.trials
        rows = [["trial", self.metric, *trials[0].settings]]
        for number, trial in enumerate(trials, start=1):
            score = "failed" if trial.score is None else f"{trial.score:.4f}"
            values = (trial.settings[name] for name in trials[0].settings)
            rows.append([str(number), score, *("unset" if v is None else str(v) for v in values)])
        opening = (
            f"Validated on {self._validation_part} outside the test part."
            " Trial 1 has the present settings."
        )
        problems = "\n".join(dict.fromkeys(trial.problem for trial in trials if trial.problem))
        parts = [opening, aligned(rows), problems, str(self._test), self._conclusion()]
        return "\n\n".join(filter(None, parts))

    def _conclusion(self) -> str:
        outcome = {
            1: f"The tuned settings are better on the test part, by {self.metric}.",
            0: f"The test part cannot tell the tuned settings from the present, by {self.metric}.",
            -1: f"The tuned settings are worse on the test part, by {self.metric}.",
            None: "The test part gives no comparison with the present settings.",
        }[self._lead]
        if _tuned(self.model) not in {*self._test.estimates, *self._test.skipped}:
            outcome = "No trial beat the present settings."
            if not self.applied:
                return outcome
        action = "Applied, as by" if self.applied else "Nothing was changed. To use them"
        return f"{outcome} {action}:\n  {self.command}"


def tune(
    site: Site, name: str, fixed: Mapping[str, object], method: Method, budget: Budget, apply: bool
) -> Tuning:
    if find_spec("optuna") is None:
        raise RecdbError("Tuning needs Optuna. In recdb's folder, run: pip install '.[tune]'")
    from recdb.jobs.evaluate.searching import Searcher

    if method.metrics[0] in REACH:
        raise RecdbError(f"{method.metrics[0]} is no measure of accuracy. Tune for ndcg or rmse.")
    roster = Roster(site, method)
    algorithm, stored = roster.look_up(name)
    start = roster.model(name, fixed)
    searcher = Searcher(start, fixed, method.seed)
    if not searcher.space:
        raise RecdbError(f"{name} has no settings {'left ' * bool(fixed)}to tune.")
    if apply:
        _require_applicable(site, roster, name, method)

    with open_study(site, method) as study:
        test, validation = study.nested_parts()
        try:
            found = search(study, validation, start, searcher, budget)
        except UnsuitableDataError as error:
            raise UnsuitableDataError(f"{name} was not tuned. {error}") from None
        changes = {key: to for key, to in found.best.settings.items() if to != getattr(start, key)}
        best, present = configure(algorithm, {**stored, **fixed, **changes}), roster.model(name, {})
        models = {name: present} | ({} if dict(best) == dict(present) else {_tuned(name): best})
        metrics = tuple(dict.fromkeys([found.metric, *METRICS]))
        study.method = method.model_copy(update={"metrics": metrics})
        comparison = compare(study, test, roster.with_baselines(models))

    settings = best.model_dump(mode="json", exclude_unset=True)
    tuning = Tuning(name, algorithm, settings, found, validation.description, comparison)
    if not apply or tuning._lead == -1:
        return tuning
    try:
        train(site, algorithm, name, settings, force=False, hire=None)
    except RecdbError as error:
        raise type(error)(f"{error} To use what was found, run: {tuning.command}") from None
    return replace(tuning, applied=True)


def _require_applicable(site: Site, roster: Roster, name: str, method: Method) -> None:
    """Found out before the search, which may take hours."""
    if not site.path.exists():
        raise no_database(site.path)
    if name in roster.stored and roster.stored[name].held:
        raise RecdbError(f"{name} is held after a rollback. Release it before using --apply.")
    if method.binarize:
        raise RecdbError(
            "Settings found with --binarize do not suit the stored ratings: no --apply."
        )


def _tuned(name: str) -> str:
    return f"{name} (tuned)"
