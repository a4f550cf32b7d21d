"""Keep the `recommendations` relation: every user's top list from the default model."""

import numpy as np

from recdb.jobs.all_lists import Scorer, add_lists, start_lists
from recdb.questions.arguments import filter_parameters
from recdb.store.matrix import Matrix
from recdb.store.session import Session


def lists_follow_default(draft: Session) -> bool:
    state = draft.row("lists/staleness")
    return bool(state["default_version"] == state["lists_version"])


def lists_are_stale(session: Session) -> bool:
    return bool(session.value("lists/behind"))


def store_lists(draft: Session, matrix: Matrix, scorer: Scorer | None = None) -> None:
    state = draft.row("lists/staleness")
    length, filters = state["stored_list_length"], filter_parameters(draft, {})
    start_lists(draft, length, filters)
    if state["default_version"] is not None:
        add_lists(draft, matrix, np.arange(len(matrix.users)), length, None, filters, scorer)
    draft.run("lists/store", version=state["default_version"])
