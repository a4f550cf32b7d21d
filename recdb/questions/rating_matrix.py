"""The ratings for use outside recdb."""

from typing import Any, NamedTuple

from numpy.typing import NDArray
from scipy.sparse import csr_array

from recdb.store.matrix import read_matrix
from recdb.store.session import Session


class RatingMatrix(NamedTuple):
    matrix: csr_array
    """One row for each user who has rated, and one column for each item, in the order of ids."""

    user_ids: NDArray[Any]
    item_ids: NDArray[Any]


def rating_matrix(session: Session) -> RatingMatrix:
    users, items = (session.arrays(f"matrix/{side}_ids")["id"] for side in ("user", "item"))
    return RatingMatrix(read_matrix(session).data.ratings, users, items)
