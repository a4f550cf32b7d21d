"""Copy the ratings under study, from the live file or from given ones, into `study`."""

from recdb.errors import RecdbError
from recdb.jobs.evaluate.method import Method
from recdb.jobs.evaluate.scratch import Scratch
from recdb.jobs.load import Input, LoadRequest, load
from recdb.store.engine import attach_read_only
from recdb.store.publishing import Draft
from recdb.store.session import Session


def gather(scratch: Scratch, session: Session, method: Method) -> list[str]:
    """Gives what the user should know about the given files."""
    session.execute("attach ':memory:' as study")
    stored = method.train is None or scratch.site.path.exists()
    if stored:
        attach_read_only(session.duckdb, scratch.site.path, "source")
    notes = []
    if method.test is None:
        session.execute("use source")
        session.run("evaluate/pool_stored")
        session.run("evaluate/gather", seed=method.seed)
    else:
        with scratch.database() as draft:
            if stored:
                draft.run("evaluate/copy_descriptions")
            notes = _pool_given(draft, method)
            draft.run("evaluate/gather", seed=method.seed)
    session.execute("use memory; detach database if exists source")
    return notes


def _pool_given(draft: Draft, method: Method) -> list[str]:
    notes = []
    if method.train is None:
        draft.run("evaluate/take_stored_training")
    else:
        notes += _load(draft, method.train, "training")
        draft.run("evaluate/set_given_aside")
    notes += _load(draft, method.test, "test")
    if shared := draft.value("evaluate/pool_given"):
        notes.append(f"Test ratings that the training part held too, and gave up: {shared:,}.")
    return notes


def _load(draft: Draft, ratings: Input, part: str) -> list[str]:
    summary = load(draft, LoadRequest(ratings=ratings))
    notes = []
    if summary.rejected:
        first = summary.first_rejected[0]
        notes.append(f"Bad {part} rows left out: {summary.rejected:,}. The first is {first}")
    if not summary.added:
        raise RecdbError(" ".join([f"The given {part} part holds no ratings.", *notes]))
    return notes
