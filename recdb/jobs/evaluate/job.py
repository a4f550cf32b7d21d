"""Evaluate: fit each model on each fold's training part, and measure what it then serves."""

import json
from collections.abc import Iterable, Mapping
from itertools import count

from recdb.errors import RecdbError, unknown
from recdb.jobs.evaluate.estimates import Bootstrap
from recdb.jobs.evaluate.fold import open_fold
from recdb.jobs.evaluate.method import HITS, Method
from recdb.jobs.evaluate.results import Evaluation
from recdb.jobs.evaluate.study import Partition, Study, open_study
from recdb.jobs.evaluate.verdict import BASELINES
from recdb.jobs.fitting import plan
from recdb.jobs.refresh import STANDARD_MODELS
from recdb.models import algorithms, configure
from recdb.models.base import Model
from recdb.store.site import Site

Models = str | Iterable[str] | Mapping[str, str | Model]
"""Names; or for each label of your own, a name or a `Model`."""


class Roster:
    """What a name means: a model that is set up in the file, or else an algorithm."""

    def __init__(self, site: Site, method: Method) -> None:
        self.stored = {}
        if method.train is None or site.path.exists():
            with site.reader.snapshot() as snapshot:
                self.stored = {name: row for name, row in plan(snapshot).items() if not row.dropped}

    def look_up(self, name: str) -> tuple[str, dict[str, object]]:
        """The algorithm, and the settings that were given to it."""
        if name in self.stored:
            return self.stored[name].algorithm, json.loads(self.stored[name].settings)
        if name not in algorithms():
            raise unknown("model", name, sorted({*self.stored, *algorithms()}))
        return name, {}

    def model(self, name: str, changes: Mapping[str, object]) -> Model:
        algorithm, settings = self.look_up(name)
        return configure(algorithm, {**settings, **changes})

    def with_baselines(self, models: Mapping[str, Model]) -> dict[str, Model]:
        return {
            **models,
            **{name: self.model(name, {}) for name in BASELINES if name not in models},
        }


def evaluate(
    site: Site, models: Models | None, settings: Mapping[str, object], method: Method
) -> Evaluation:
    if method.test is not None and (method.split or "test_share" in method.model_fields_set):
        raise RecdbError("--test gives the test part, so there is no split to choose.")
    roster = Roster(site, method)
    if not isinstance(models, Mapping):
        names = [models] if isinstance(models, str) else [] if models is None else list(models)
        models = {name: name for name in names}
    if settings and not models:
        raise RecdbError("--set needs the name of a model to apply to.")
    chosen = {
        label: model if isinstance(model, Model) else roster.model(model, settings)
        for label, model in (models or {n: n for n in roster.stored or STANDARD_MODELS}).items()
    }
    with open_study(site, method) as study:
        return compare(study, study.test_parts(), roster.with_baselines(chosen))


def compare(study: Study, parts: Partition, models: Mapping[str, Model]) -> Evaluation:
    steps, total = count(), parts.folds * (1 + 2 * len(models))
    skipped: dict[str, str] = {}
    counts = []

    def report(step: str) -> None:
        prefix = f"fold {number}: " if parts.folds > 1 else ""
        study.scratch.site.progress(prefix + step, next(steps), total)

    for number in range(1, parts.folds + 1):
        report("hiding the test part")
        with open_fold(study, parts, number) as fold:
            counts.append(fold.counts)
            for name in (name for name in models if name not in skipped):
                report(f"fitting {name}")
                if problem := fold.fit(name, models[name]):
                    skipped[name] = problem
            fold.serve()
            for name in (name for name in models if name not in skipped):
                report(f"measuring {name}")
                fold.measure(name, study.method)

    bootstrap = Bootstrap(study.method.seed)
    estimates = {
        name: bootstrap.take(study.session, name) for name in models if name not in skipped
    }
    notes = study.notes + ([parts.caveat] if parts.caveat and study.method.wants(*HITS) else [])
    return Evaluation(
        study.method, parts.description, study.relevant, estimates, counts, skipped, notes
    )
