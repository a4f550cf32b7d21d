"""Item neighbours, on all the ratings. recdb's time includes its baseline and co-rating counts."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array, csr_matrix

from benchmarks.speed.contest import DENSE_LIMIT, Contender, Row, Trial, whole_job
from benchmarks.speed.workload import Workload, recdb_fit, surprise_trainset

NEIGHBORS = 100


def exact_similarities(by_item: csr_array, item: int, similarity: str) -> np.ndarray:
    """One item against all, by the textbook formula in float64."""
    x = by_item[[item]].toarray()[0]
    squares = by_item.power(2)
    if similarity == "cosine":
        return by_item @ x / np.sqrt(squares.sum(axis=1) * (x @ x))
    pattern, rated = by_item.sign(), np.sign(x)
    n, sum_x, sum_y = pattern @ rated, pattern @ x, by_item @ rated
    spreads = (n * (pattern @ x**2) - sum_x**2) * (n * (squares @ rated) - sum_y**2)
    return (n * (by_item @ x) - sum_x * sum_y) / np.sqrt(np.where(spreads > 0, spreads, np.nan))


def exactness(workload: Workload, similarity: str, found: Any) -> str:
    """The largest error among the top similarities of some items; `found` is items × items."""
    by_item = csr_array(workload.whole.T, dtype=np.float64)
    often_rated = np.flatnonzero(np.diff(by_item.indptr) >= 50)
    errors = []
    for item in np.random.default_rng(0).choice(often_rated, 10):
        row = found[item] if isinstance(found, np.ndarray) else found[[item]].toarray()[0]
        tops = [
            np.sort(np.nan_to_num(np.delete(values, item)))[-NEIGHBORS:]
            for values in (row, exact_similarities(by_item, item, similarity))
        ]
        errors.append(np.abs(tops[0] - tops[1]).max())
    return f"{similarity} off by at most {max(errors):.0e}"


def _trial(workload: Workload, similarity: str, run: Callable[[], Any]) -> Trial:
    return Trial(run, partial(exactness, workload, similarity))


def recdb_neighbors(similarity: str, workload: Workload) -> Trial:
    settings = {"similarity": similarity, "neighbors": NEIGHBORS, "shrinkage": 0}
    fit = recdb_fit("item_knn", workload.whole, **settings)
    return _trial(workload, similarity, lambda: fit().lists.matrix())


def similaripy_cosine(workload: Workload) -> Trial:
    import similaripy

    by_item = csr_matrix(workload.whole).T
    # The peers count an item among its own neighbours.
    options = {"k": NEIGHBORS + 1, "num_threads": workload.threads, "verbose": False}
    run = partial(similaripy.cosine, by_item, format_output="csr", **options)
    return _trial(workload, "cosine", run)


def implicit_cosine(workload: Workload) -> Trial:
    from implicit.nearest_neighbours import CosineRecommender

    ratings = csr_matrix(workload.whole, dtype=np.float64)

    def run() -> Any:
        model = CosineRecommender(K=NEIGHBORS + 1, num_threads=workload.threads)
        model.fit(ratings, show_progress=False)
        return model.similarity

    return _trial(workload, "cosine", run)


def surprise_pearson(workload: Workload) -> Trial:
    from surprise import KNNBasic

    trainset = surprise_trainset(workload.whole)
    model = KNNBasic(sim_options={"name": "pearson", "user_based": False}, verbose=False)
    return _trial(workload, "pearson", lambda: model.fit(trainset).sim)


def pandas_pearson(workload: Workload) -> Trial:
    import pandas as pd

    table = pd.DataFrame(workload.whole.toarray()).replace(0, np.nan)
    return _trial(workload, "pearson", lambda: table.corr().to_numpy())


ROWS = [
    Row(
        "cosine",
        "cosine item neighbours, top 100",
        [
            Contender("recdb", partial(recdb_neighbors, "cosine")),
            whole_job("item_knn", similarity="cosine", neighbors=NEIGHBORS, shrinkage=0),
            Contender("similaripy", similaripy_cosine, 2, "similaripy"),
            Contender("implicit", implicit_cosine, 2, "implicit"),
        ],
    ),
    Row(
        "pearson",
        "Pearson item neighbours, top 100",
        [
            Contender("recdb", partial(recdb_neighbors, "pearson")),
            whole_job("item_knn", similarity="pearson", neighbors=NEIGHBORS, shrinkage=0),
            Contender("Surprise", surprise_pearson, 40, "surprise", (0, DENSE_LIMIT)),
            Contender("pandas", pandas_pearson, 40, "pandas", (0, DENSE_LIMIT)),
            Contender(
                "similaripy's cosine", similaripy_cosine, 1, "similaripy", (DENSE_LIMIT, math.inf)
            ),
        ],
    ),
]
