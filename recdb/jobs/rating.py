"""Take single ratings into the inbox."""

from recdb.questions.arguments import Id, id_text
from recdb.questions.subject import checked_changes
from recdb.questions.titles import rated_item_ids
from recdb.store.site import Site, drained


def rate(site: Site, user: Id, item: Id, rating: float) -> None:
    _change(site, user, item, rating, takes_back=False)


def unrate(site: Site, user: Id, item: Id) -> None:
    _change(site, user, item, None, takes_back=True)


def _change(site: Site, user: Id, item: Id, rating: float | None, takes_back: bool) -> None:
    user_id = id_text(user)
    with site.reader.snapshot() as snapshot:
        (item_id,) = rated_item_ids(snapshot, [id_text(item)])
        # A removal has no rating to check, but its ids must pass too.
        checked = snapshot.fact("matrix/scale")["high"] if takes_back else rating
        (change,) = checked_changes(snapshot, user_id, {item_id: checked})
        position = drained(snapshot)
    site.inbox.add(
        position, change["user_id"], change["item_id"], None if takes_back else change["rating"]
    )
