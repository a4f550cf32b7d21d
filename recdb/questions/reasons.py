"""An explanation in a few words."""

from recdb.store.session import Rows

_ITEMS_NAMED = 2
_SAME_FOR_EVERY_ITEM = ("mean rating", "your bias")


def short_reason(parts: Rows) -> str:
    """The strongest reason among the rows of `explain_score`."""
    helping = [part for part in parts.dicts() if part["contribution"] > 0]
    liked = [
        part["title"] or f"item {part['item_id']}"
        for part in helping
        if part["reason"] == "because you liked"
    ]
    if liked:
        return "because you liked " + " and ".join(liked[:_ITEMS_NAMED])
    reasons = (part["reason"] for part in helping or parts.dicts() if part["item_id"] is None)
    return next((reason for reason in reasons if reason not in _SAME_FOR_EVERY_ITEM), "")
