"""Each data set and split, and the figure that each model must reach on it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

import recdb
from recdb.models import configure
from recdb.models.base import Model


@dataclass(frozen=True)
class Target:
    least: float = -math.inf
    most: float = math.inf

    def holds(self, value: float) -> bool:
        return self.least <= value <= self.most

    def __str__(self) -> str:
        if self.least == -math.inf:
            return f"≤ {self.most:.3f}"
        return f"≥ {self.least:.3f}" + (f", ≤ {self.most:.3f}" if self.most < math.inf else "")


@dataclass(frozen=True)
class Case:
    title: str
    data: str
    method: dict[str, Any]
    """The keywords of `evaluate`. Files are named from the folder of data sets."""

    targets: dict[str, dict[str, Target]]
    """By metric, then by model."""

    others: tuple[str, ...] = ()
    """Models that are shown with no target."""

    peers: tuple[str, ...] = ()
    variants: dict[str, Model] = field(default_factory=dict)
    """Labels that stand for other settings than the defaults."""

    def measure(self, db: recdb.Database, folder: Path, extra: Mapping[str, Model]) -> pd.DataFrame:
        """The rows of `evaluate`, with each one's target or None."""
        names = [name for by_model in self.targets.values() for name in by_model]
        models = {name: self.variants.get(name, name) for name in (*names, *self.others)}
        files = {
            part: folder / self.method[part] for part in self.method.keys() & {"train", "test"}
        }
        found = db.evaluate({**models, **extra}, metrics=self.targets, **self.method | files)
        if failed := {
            name: why for name, why in found.attrs["skipped"].items() if name != "trending"
        }:
            raise RuntimeError(f"{self.title}: {failed}")
        targets = [self.targets[row.metric].get(row.model) for row in found.itertuples()]
        return found.assign(target=targets)


def _load_early_films(db: recdb.Database, folder: Path) -> object:
    ratings = pd.read_csv(folder / "ratings.csv")
    return db.load(ratings=ratings[ratings.movieId < 4803])


_LOADERS: dict[str, Callable[[recdb.Database, Path], object]] = {
    "ml-100k": lambda db, folder: db.load(folder),
    "ml-1m": lambda db, folder: db.load(folder),
    "ml-latest-small-2016": _load_early_films,
    "lastfm-2k": lambda db, folder: db.load(ratings=folder / "user_artists.dat", implicit=True),
}


def loaded(data: str, folder: Path, scratch: Path) -> recdb.Database:
    db = recdb.connect(scratch / f"{data}.duckdb")
    if not db.path.exists():
        _LOADERS[data](db, folder / data)
    return db


CASES = {
    "ml-100k-folds": Case(
        "ml-100k, 5 random folds",
        "ml-100k",
        {"folds": 5},
        {
            "rmse": {
                "svd": Target(most=0.912),
                "als": Target(most=0.912),
                "item_knn": Target(most=0.925),
                "user_knn": Target(most=0.930),
                "nmf": Target(most=0.950),
            }
        },
        peers=("Surprise SVD", "Surprise NMF"),
    ),
    "ml-100k-u1": Case(
        "ml-100k, u1.base and u1.test",
        "ml-100k",
        {"train": "ml-100k/u1.base", "test": "ml-100k/u1.test"},
        {"rmse": {"bayesian_mf": Target(most=0.886)}},
        others=("svd",),
        peers=("Surprise SVD",),
    ),
    "ml-1m-random": Case(
        "ml-1m, a random 10%",
        "ml-1m",
        {"split": "random", "test_share": 0.1},
        {"rmse": {"svd": Target(most=0.845), "bayesian_mf": Target(most=0.820)}},
        peers=("Surprise SVD",),
    ),
    "ml-small-dense": Case(
        "ml-latest-small-2016, its densest part, 5 random folds",
        "ml-latest-small-2016",
        {"folds": 5, "min_user_ratings": 41, "min_item_ratings": 101},
        {"rmse": {"svd": Target(most=0.83)}, "mae": {"svd": Target(most=0.64)}},
        peers=("Surprise SVD",),
    ),
    "ml-1m-anelli": Case(
        "ml-1m, liked films, 10-core, a random 20% of each user's",
        "ml-1m",
        {
            "split": "per_user",
            "binarize": True,
            "min_user_ratings": 10,
            "min_item_ratings": 10,
            "repeat_filters": True,
        },
        {
            "ndcg@10": {
                "popular": Target(0.15, 0.17),
                "item_knn, cosine": Target(0.29),
                "ials": Target(0.32),
                "ease": Target(0.336),
            }
        },
        others=("item_knn", "hybrid"),
        peers=("implicit ALS",),
        variants={"item_knn, cosine": configure("item_knn", {"similarity": "cosine"})},
    ),
    "ml-100k-time": Case(
        "ml-100k, the newest 20%",
        "ml-100k",
        {"split": "time"},
        {"ndcg@10": {"hybrid": Target(0.24)}},
        others=("ease",),
        peers=("Surprise SVD", "implicit ALS"),
    ),
    "ml-1m-time": Case(
        "ml-1m, the newest 10%",
        "ml-1m",
        {"split": "time", "test_share": 0.1},
        {"ndcg@10": {"hybrid": Target(0.225)}},
        others=("ease",),
        peers=("implicit ALS",),
    ),
    "lastfm": Case(
        "lastfm-2k, a random 20% of each user's artists",
        "lastfm-2k",
        {"split": "per_user"},
        {"ndcg@10": {}},
        others=("hybrid", "ials", "item_knn"),
        peers=("implicit ALS", "implicit ALS, BM25 weights"),
    ),
}
