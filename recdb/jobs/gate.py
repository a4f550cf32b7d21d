"""Keep a broken refit from being served.

The gate compares scores with the serving version's. Held-out accuracy would make a poor gate: it
moves by several percent with the seed alone, and a model fitted to broken data can win on it.
"""

import math
from dataclasses import fields, is_dataclass

import numpy as np

from recdb.shapes import Shape, pair_scores
from recdb.shapes.arrays import Floats, Integers, Mask
from recdb.store.matrix import Matrix
from recdb.store.session import Session
from recdb.store.shape_reading import read_shape

_SAMPLED_USERS = 200
_SAMPLED_ITEMS = 500
_LEAST_COVERAGE = 0.5
_LEAST_AGREEMENT = 0.55
_UNMOVED = 0.995
_ITEMS_TO_JUDGE_BY = 30
_MAY_BE_NAN = ("scores", "prior")


def not_finite(part: object, name: str = "") -> bool:
    """Whether a shape holds an infinity or NaN, other than as its mark for "not scored"."""
    if isinstance(part, np.ndarray) and part.dtype.kind == "f":
        return bool(np.isinf(part).any() if name in _MAY_BE_NAN else not np.isfinite(part).all())
    if is_dataclass(part):
        return any(not_finite(getattr(part, field.name), field.name) for field in fields(part))
    return isinstance(part, float) and math.isnan(part)


def sample(draft: Session) -> tuple[Integers, Integers]:
    """The keys of the users and items whose scores are compared."""
    keys = draft.row("models/gate_sample", users=_SAMPLED_USERS, items=_SAMPLED_ITEMS)
    return np.array(keys["user_keys"], int), np.array(keys["item_keys"], int)


def objection(draft: Session, matrix: Matrix, refit: Shape, serving_version: int) -> str | None:
    """Why the refit should not replace the serving version."""
    user_keys, item_keys = sample(draft)
    users, items = matrix.users.positions(user_keys), matrix.items.positions(item_keys)
    if not len(users):
        return None
    pairs = np.repeat(users, len(items)), np.tile(items, len(users))
    serving = read_shape(draft, serving_version, matrix.users, matrix.items)
    before, after = (
        pair_scores(shape, matrix.data.ratings, *pairs).reshape(len(users), len(items))
        for shape in (serving, refit)
    )

    for kind, axis in (("users", 1), ("items", 0)):
        had, has = (int(np.isfinite(scores).any(axis).sum()) for scores in (before, after))
        if had >= _ITEMS_TO_JUDGE_BY and has < _LEAST_COVERAGE * had:
            return f"It scores {has} of the sampled {kind}, and the serving version {had}."

    basis = draft.row("models/gate_basis", version=serving_version)
    found, needed = agreement(before, after), _needed(basis["shared"], len(items))
    if found < needed:
        return (
            f"Its scores correlate {found:.2f} with the serving version's, and {needed:.2f} is"
            " the least for an ordinary refit."
        )
    # Scrambled ratings leave who rated what intact, and with it most of a neighbour model's
    # scores. So the data is questioned too, unless the model evidently takes no notice.
    if found < _UNMOVED and basis["items"] >= _ITEMS_TO_JUDGE_BY:
        needed = _needed(basis["shared"], basis["items"])
        if basis["agreement"] < needed:
            return (
                f"The items' mean ratings correlate {basis['agreement']:.2f} with those that the"
                f" serving version was fitted to, and {needed:.2f} is the least for ordinary data."
            )
    return None


def _needed(shared: float, items: int) -> float:
    """Less is asked where the data has grown a lot, and where few items leave room for chance."""
    return _LEAST_AGREEMENT * math.sqrt(shared) - 1.5 / math.sqrt(items)


def agreement(before: Floats, after: Floats) -> float:
    """The correlation within users, over the pairs that both score; NaN if there are too few."""
    shared = np.isfinite(before) & np.isfinite(after)
    if shared.any(axis=0).sum() < _ITEMS_TO_JUDGE_BY:
        return math.nan
    one, other = (_standardized(np.where(shared, scores, 0), shared) for scores in (before, after))
    if not one.any():
        return math.nan
    return float((one * other).sum() / np.square(one).sum())


def _standardized(scores: Floats, shared: Mask) -> Floats:
    means = scores.sum(axis=1, keepdims=True) / np.maximum(shared.sum(axis=1, keepdims=True), 1)
    centered = np.round((scores - means) * shared, 9)
    norms = np.linalg.norm(centered, axis=1, keepdims=True)
    return np.asarray(centered / np.where(norms > 0, norms, 1))
