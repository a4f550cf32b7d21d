"""The lowest and highest rating that a database takes."""

from recdb.errors import RecdbError
from recdb.store.session import Session

Scale = tuple[float, float]

_USUAL_TOPS = (5, 10, 100)
# These count only where there are enough ratings to show that the scale really ends there.
_RARE_TOPS = (1, 6, 7, 20)
_RARE_SIGNED_TOPS = (1, 2, 3)
_ENOUGH_RATINGS = 20
_STRAY_SHARE = 0.01


def declared_scale(draft: Session, scale: Scale) -> Scale:
    low, high = draft.row("ingest/stored_range").values()
    if low is not None and not scale[0] <= low <= high <= scale[1]:
        raise RecdbError(
            f"This database has ratings from {low:g} to {high:g}, which do not fit a scale of"
            f" {scale[0]:g} to {scale[1]:g}. Widen --scale, or start afresh with --replace."
        )
    return float(scale[0]), float(scale[1])


def inferred_scale(draft: Session, name: str) -> Scale | None:
    """The smallest familiar scale that holds the staged ratings, but for a few strays."""
    counts: dict[float, int] = dict(draft.rows("ingest/rating_values").values)
    if not counts:
        return None
    total = sum(counts.values())
    negative = {rating: count for rating, count in counts.items() if rating < 0}
    far = all(-rating > 2 * max(*counts, 5) for rating in negative)
    signed = not _are_strays(negative, total, far)
    top = _top(counts, total, signed)
    # Many -1s under a long scale more likely mean "not rated".
    if top is None or (signed and top > 3 and negative.keys() == {-1} and total > _ENOUGH_RATINGS):
        raise RecdbError(
            f"The ratings in {name} run from {min(counts):g} to {max(counts):g}, which is no usual"
            " scale. Declare it with --scale, load counts with --implicit, or name the right column"
            " with --columns rating=…."
        )
    inside = [rating for rating in counts if 0 <= rating <= top]
    if signed:
        bottom = -top
    elif top in (1, 100) or min(inside) < 0.5:
        bottom = 0
    else:
        bottom = 0.5 if any(rating % 1 for rating in inside) else 1
    # Single ratings may have come before any load.
    stored = [rating for rating in draft.row("ingest/stored_range").values() if rating is not None]
    return float(min([bottom, *stored])), float(max([top, *stored]))


def _top(counts: dict[float, int], total: int, signed: bool) -> float | None:
    for top in sorted({*_USUAL_TOPS, *_RARE_TOPS, *(_RARE_SIGNED_TOPS if signed else ())}):
        if top not in _USUAL_TOPS and not (total >= _ENOUGH_RATINGS and top in counts):
            continue
        beyond = {r: n for r, n in counts.items() if (abs(r) if signed else r) > top}
        far = all(abs(rating) > 2 * top for rating in beyond)
        # A 6 and a 7 above many 5s are strays; above a few they are the thin end of a longer scale.
        at_top = sum(n for r, n in counts.items() if top - 1 < r <= top)
        if _are_strays(beyond, total, far) and (far or 5 * sum(beyond.values()) <= at_top):
            return top
    return None


def _are_strays(counts: dict[float, int], total: int, far: bool) -> bool:
    strays = sum(counts.values())
    if far:
        return strays <= max(2 * _STRAY_SHARE * total, total > 2)
    return strays <= max(_STRAY_SHARE * total, total >= _ENOUGH_RATINGS)
