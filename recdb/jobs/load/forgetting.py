"""Remove loaded data."""

from recdb.jobs.load.describing import describe_items, describe_users
from recdb.store.session import Session


def forget_user(draft: Session, user_id: str) -> bool:
    """Whether there was any trace of them."""
    rejected_rows = draft.value("ingest/forget_rejected_rows", user_id=user_id) if user_id else 0
    found = draft.rows("ingest/find_user", user_id=user_id).dicts()
    for user in found:
        draft.run("ingest/forget_user", **user)
        describe_users(draft)
        if user["has_tags"]:
            describe_items(draft)
    return bool(found or rejected_rows)


def wipe_data(draft: Session) -> None:
    """Remove all that was ever loaded."""
    draft.run("ingest/wipe")
