"""Implicit factorization, on 90% of the ratings taken as plain pairs, and lists from factors."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from benchmarks.speed.contest import Contender, Row, Trial, whole_job
from benchmarks.speed.workload import Workload, recdb_fit

FACTORS, ROUNDS, TOP = 64, 15, 10
Tables = tuple[np.ndarray, np.ndarray]


def exact_lists(workload: Workload, users: np.ndarray, items: np.ndarray) -> Tables:
    """A sample of the users, and their best unseen items by plain float64 arithmetic."""
    sample = np.arange(0, len(users), len(users) // 1000 + 1)
    scores = users[sample].astype(np.float64) @ items.astype(np.float64).T
    scores[workload.train[sample].nonzero()] = -np.inf
    return sample, np.argsort(-scores, axis=1, kind="stable")[:, :TOP]


def _fit_trial(workload: Workload, fit: Callable[[], Tables]) -> Trial:
    def ndcg(tables: Tables) -> str:
        sample, lists = exact_lists(workload, *tables)
        hidden = workload.test[sample].toarray() > 0
        discounts = 1 / np.log2(np.arange(TOP) + 2)
        gains = np.take_along_axis(hidden, lists, axis=1) @ discounts
        best = np.cumsum(discounts)[np.minimum(hidden.sum(axis=1), TOP) - 1]
        return f"nDCG@10 {np.mean((gains / best)[hidden.any(axis=1)]):.4f}"

    return Trial(fit, ndcg)


def recdb_ials(workload: Workload) -> Trial:
    fit = recdb_fit("ials", workload.train.sign(), implicit=True, factors=FACTORS, epochs=ROUNDS)

    def run() -> Tables:
        shape = fit()
        return shape.user_factors, shape.item_factors

    return _fit_trial(workload, run)


def implicit_ials(workload: Workload) -> Trial:
    from implicit.cpu.als import AlternatingLeastSquares
    from threadpoolctl import threadpool_limits

    threadpool_limits(1, "blas")  # As implicit advises: it runs threads of its own.
    pairs = csr_matrix(workload.train.sign())
    # The same weight for a pair as recdb's default, and a penalty of about the same size.
    options = {"alpha": 4, "regularization": 50, "num_threads": workload.threads}

    def run() -> Tables:
        model = AlternatingLeastSquares(FACTORS, iterations=ROUNDS, random_state=0, **options)
        model.fit(pairs, show_progress=False)
        return model.user_factors, model.item_factors

    return _fit_trial(workload, run)


def irspack_ials(workload: Workload) -> Trial:
    from irspack import IALSRecommender

    pairs = csr_matrix(workload.train.sign())
    # implicit's settings, in a loss that is a third of its size.
    options = {"alpha0": 1 / 3, "reg": 50 / 3, "nu": 0, "n_threads": workload.threads}

    def run() -> Tables:
        model = IALSRecommender(pairs, FACTORS, train_epochs=ROUNDS, **options).learn()
        return model.get_user_embedding(), model.get_item_embedding()

    return _fit_trial(workload, run)


def _tables(shape: Any) -> Tables:
    """Two tables whose plain product ranks as the model does."""
    users, items = shape.user_factors, shape.item_factors
    if not shape.item_bias.any():
        return users, items
    biases = np.where(shape.known_items, shape.item_bias, np.float32(-100))
    return np.column_stack([users, np.ones_like(users[:, 0])]), np.column_stack([items, biases])


def _lists_trial(workload: Workload, shape: Any, run: Callable[[], np.ndarray]) -> Trial:
    def exactness(lists: np.ndarray) -> str:
        sample, exact = exact_lists(workload, *_tables(shape))
        return f"{np.mean(lists[sample] == exact):.2%} of places exact"

    return Trial(run, exactness)


def recdb_lists(algorithm: str, workload: Workload) -> Trial:
    from recdb.shapes import top_lists

    shape = recdb_fit(algorithm, workload.train)()
    users = np.arange(workload.train.shape[0])
    return _lists_trial(workload, shape, lambda: top_lists(shape, workload.train, users, TOP)[0])


def implicit_lists(algorithm: str, workload: Workload) -> Trial:
    from implicit.cpu.als import AlternatingLeastSquares

    shape = recdb_fit(algorithm, workload.train)()
    model = AlternatingLeastSquares(num_threads=workload.threads)
    model.user_factors, model.item_factors = _tables(shape)
    seen, users = csr_matrix(workload.train), np.arange(workload.train.shape[0])
    return _lists_trial(workload, shape, lambda: model.recommend(users, seen, N=TOP)[0])


ROWS = [
    Row(
        "ials",
        "`ials`, 64 factors, 15 rounds",
        [
            Contender("recdb", recdb_ials),
            whole_job("ials", factors=FACTORS, epochs=ROUNDS),
            Contender("irspack", irspack_ials, 2, "irspack"),
            Contender("implicit", implicit_ials, 2, "implicit"),
        ],
    ),
    *(
        Row(
            f"top10_{algorithm}",
            f"top 10 for all users, from `{algorithm}` factors",
            [
                Contender("recdb", partial(recdb_lists, algorithm)),
                Contender("implicit", partial(implicit_lists, algorithm), 2, "implicit"),
            ],
        )
        for algorithm in ("ials", "svd")
    ),
]
