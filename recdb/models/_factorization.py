"""What the factor models share: their settings, starting tables and finished shape."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from recdb.kernels.threads import serial_blas
from recdb.kernels.vectors import padded_table
from recdb.models.base import Model, Search
from recdb.shapes import Factors, FoldIn, TrainingData
from recdb.shapes.arrays import Floats

FactorCount = Annotated[
    int,
    Search(8, 256, log=True),
    Field(ge=1, le=1024, description="The length of each user's and item's vector."),
]
Epochs = Annotated[
    int, Search(5, 60, log=True), Field(ge=1, description="Passes over the ratings.")
]
Seed = Annotated[int, Field(ge=0, description="The same seed and data give the same model.")]

_NOISE = 0.35
"""In folding in, the variance of a standardized rating beside that of the fitted users' factors."""


class Factorization(Model):
    factors: FactorCount = 64
    seed: Seed = 0

    def memory_needed(self, data: TrainingData) -> int:
        return 28 * int(data.ratings.nnz) + 16 * (self.factors + 8) * int(sum(data.ratings.shape))


def crowding(data: TrainingData) -> float:
    """How much more penalty it takes where items have far more ratings than users do.

    Noise grows with the mean of the two sides' √n, while their penalties act by their geometric
    mean. This is the ratio: near 1 for MovieLens 1M, and about 1.4 for the shape of 25M.
    """
    users, items = ((n**1.5).sum() / n.sum() for n in (data.user_counts, data.item_counts))
    ratio = max(float(items / users), 1)
    return float((1 + ratio) / (2 * ratio**0.5))


def random_table(rows: int, factors: int, size: float, rng: np.random.Generator) -> Floats:
    """A padded table whose vectors point anywhere and are about `size` long."""
    table = padded_table(rows, factors)
    table[:, :factors] = rng.random((rows, factors), np.float32) - 0.5
    table *= size * (12 / factors) ** 0.5
    return table


def biased_table(
    rows: int, factors: int, bias_column: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """A random table, and a 1 for each of its columns that is to be learned.

    After the factors come this side's bias and a constant 1, in the opposite order to the other
    side's, so that the product of two rows adds both biases.
    """
    table = random_table(rows, factors + 2, 0.3, rng)
    table[:, factors : factors + 2] = 1
    table[:, bias_column] = 0
    columns = np.arange(table.shape[1])
    return table, ((columns < factors) | (columns == bias_column)).astype(np.float32)


def principal_axes(users: Floats, items: Floats) -> tuple[Floats, Floats]:
    """Both tables turned so that the users' factors are uncorrelated, the widest first.

    No score changes, and one variance for each factor then describes the users for folding in.
    """
    sample = users[:: len(users) // 20_000 + 1].astype(np.float64)
    sample -= sample.mean(axis=0)
    with serial_blas():
        axes = np.linalg.eigh(sample.T @ sample).eigenvectors[:, ::-1].astype(np.float32)
        return users @ axes, items @ axes


def rating_factors(
    data: TrainingData,
    users: Floats,
    items: Floats,
    user_bias: Floats,
    item_bias: Floats,
    *,
    unit: float,
    origin: float | None = None,
) -> Factors:
    """The shape for tables fitted to (rating − `origin`, by default the mean) ÷ `unit`."""
    users, items = users * np.float32(unit**0.5), items * np.float32(unit**0.5)
    user_bias, item_bias = user_bias * np.float32(unit), item_bias * np.float32(unit)
    sample = np.column_stack([part[:: len(users) // 20_000 + 1] for part in (users, user_bias)])
    # The floor keeps newcomers personal where the fitted users are few or all alike.
    floor = 1e-3 * np.append(np.full(users.shape[1], unit), unit**2)
    folding = FoldIn(
        regularization=_NOISE * unit**2,
        means=_brief(sample.mean(axis=0, dtype=np.float64)),
        variances=_brief(sample.var(axis=0, dtype=np.float64) + floor),
    )
    known = data.item_counts > 0
    items[~known] = item_bias[~known] = 0
    origin = data.global_mean if origin is None else origin
    return Factors(users, items, user_bias, item_bias, origin, known, folding, True)


def ranking_factors(
    data: TrainingData,
    users: Floats,
    items: Floats,
    folding: FoldIn,
    *,
    estimates_ratings: bool = False,
    details: dict[str, Any] | None = None,
) -> Factors:
    """The shape for tables whose product is the whole score."""
    return Factors(
        np.ascontiguousarray(users, np.float32),
        np.ascontiguousarray(items, np.float32),
        user_bias=np.zeros(len(users), np.float32),
        item_bias=np.zeros(len(items), np.float32),
        global_mean=0.0,
        known_items=data.item_counts > 0,
        folding=folding,
        estimates_ratings=bool(estimates_ratings),
        details=details or {},
    )


def _brief(values: Floats) -> tuple[float, ...]:
    return tuple(float(f"{value:.4g}") for value in values)
