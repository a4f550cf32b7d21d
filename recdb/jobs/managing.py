"""Train, drop, choose and roll back models."""

import json
import re
from collections.abc import Mapping

from recdb.errors import RecdbError, UnsuitableDataError, unknown
from recdb.jobs.fitting import Planned, plan, refit
from recdb.jobs.job import Hire, running
from recdb.jobs.run import Run
from recdb.models import algorithms, configure
from recdb.store.installing import install
from recdb.store.session import Session
from recdb.store.site import Site

QUESTIONS_WITH_DEFAULTS = ("recommend", "similar_items", "similar_users", "predict")


def train(
    site: Site,
    algorithm: str,
    name: str | None,
    settings: Mapping[str, object],
    force: bool,
    hire: Hire | None,
) -> Run:
    given = configure(algorithm, settings).model_dump(mode="json", exclude_unset=True)
    name = algorithm if name is None else name
    if not re.fullmatch(r"\w[\w .+-]{0,63}", name):
        raise RecdbError(f"{name!r} cannot name a model. Use up to 64 letters, digits, _ and -.")
    if name != algorithm and name in algorithms():
        raise RecdbError(f"The name {name!r} is kept for that algorithm. Choose another.")

    with running(site, "train", hire=hire) as job:
        if (known := plan(job.draft).get(name)) and known.held:
            raise RecdbError(f"{name} is held after a rollback. Release it first, with --release.")
        stored = json.dumps(given, sort_keys=True)
        job.draft.run(
            "models/set_up", name=name, algorithm=algorithm, settings=stored, standard=False
        )
        step = refit(job, plan(job.draft)[name], force)
        if step.status != "ok":
            kind = UnsuitableDataError if step.status == "skipped" else RecdbError
            raise kind(f"{name} was not trained. {step.message}")
        job.count_co_ratings()
    return job.run


def drop_model(site: Site, name: str) -> None:
    with running(site, "drop-model") as job:
        _named(job.draft, name)
        job.draft.run("models/drop", name=name)
        job.changed = True


def set_default(site: Site, name: str, question: str) -> None:
    question = question.replace("-", "_")
    if question not in QUESTIONS_WITH_DEFAULTS:
        raise unknown("question", question, QUESTIONS_WITH_DEFAULTS)
    with running(site, "set-default") as job:
        # The question's own macro knows which models can answer it.
        install(job.draft)
        job.draft.run("ask/model", question=question, model=name)
        job.draft.run("models/set_default", question=question, name=name)
        job.changed = True


def rollback(site: Site, name: str, release: bool) -> None:
    with running(site, "rollback") as job:
        _named(job.draft, name)
        if release:
            job.draft.run("models/release", name=name)
        elif not job.draft.rows("models/roll_back", name=name).values:
            raise RecdbError(f"{name} has no earlier version to go back to.")
        job.changed = True


def _named(draft: Session, name: str) -> Planned:
    models = {key: model for key, model in plan(draft).items() if not model.dropped}
    if name not in models:
        raise unknown("model", name, models)
    return models[name]
