"""Models that estimate ratings: fitted on 90% of the ratings, with the RMSE on the rest."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, hstack, identity

from benchmarks.speed.contest import DENSE_LIMIT, Contender, Row, Trial, whole_job
from benchmarks.speed.workload import Workload, recdb_fit, surprise_trainset

Estimator = Callable[[Any, np.ndarray, np.ndarray], np.ndarray]


def _trial(workload: Workload, fit: Callable[[], Any], estimate: Estimator) -> Trial:
    def rmse(model: Any) -> str:
        test = workload.test.tocoo()
        known = np.flatnonzero(np.isin(test.col, workload.train.indices))
        pairs = known[:: len(known) // 200_000 + 1]
        estimates = estimate(model, test.row[pairs], test.col[pairs])
        errors = np.clip(estimates, test.data.min(), test.data.max()) - test.data[pairs]
        return f"RMSE {np.sqrt(np.mean(errors**2)):.4f}"

    return Trial(fit, rmse)


def recdb_estimates(algorithm: str, workload: Workload, **settings: int) -> Trial:
    from recdb.shapes import pair_scores

    fit = recdb_fit(algorithm, workload.train, **settings)
    return _trial(workload, fit, lambda shape, *pairs: pair_scores(shape, workload.train, *pairs))


def surprise_svd(workload: Workload) -> Trial:
    from surprise import SVD

    def estimate(model: Any, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        return np.array([model.estimate(*pair) for pair in zip(users, items, strict=True)])

    trainset = surprise_trainset(workload.train)
    model = SVD(n_factors=100, n_epochs=20, random_state=0)
    return _trial(workload, lambda: model.fit(trainset), estimate)


def lenskit_als(workload: Workload) -> Trial:
    import pandas as pd
    from lenskit.als import BiasedMFScorer
    from lenskit.data import from_interactions_df

    train = workload.train.tocoo()
    frame = pd.DataFrame({"user_id": train.row, "item_id": train.col, "rating": train.data})
    dataset = from_interactions_df(frame)

    def fit() -> Any:
        model = BiasedMFScorer(embedding_size=64, epochs=10)
        model.train(dataset)
        return model

    def estimate(model: Any, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        users, items = model.users.numbers(users), model.items.numbers(items)
        products = np.einsum("ij,ij->i", model.user_embeddings[users], model.item_embeddings[items])
        bias = model.bias
        return bias.global_bias + bias.user_biases[users] + bias.item_biases[items] + products

    return _trial(workload, fit, estimate)


def myfm_gibbs(workload: Workload) -> Trial:
    from myfm import MyFMRegressor

    train = workload.train.tocoo()

    def one_hot(users: np.ndarray, items: np.ndarray) -> csr_matrix:
        sides = zip(train.shape, (users, items), strict=True)
        return hstack([identity(size, format="csr")[ids] for size, ids in sides], format="csr")

    design, groups = one_hot(train.row, train.col), list(train.shape)

    def fit() -> Any:
        model = MyFMRegressor(rank=20, random_seed=0)
        model.fit(design, train.data, n_iter=100, n_kept_samples=90, group_shapes=groups)
        return model

    return _trial(workload, fit, lambda model, *pairs: model.predict(one_hot(*pairs)))


ROWS = [
    Row(
        "svd",
        "`svd`, 100 factors, 20 epochs",
        [
            Contender("recdb", partial(recdb_estimates, "svd", factors=100, epochs=20)),
            whole_job("svd", factors=100, epochs=20),
            Contender("Surprise", surprise_svd, 8, "surprise"),
        ],
    ),
    Row(
        "als",
        "`als`, 64 factors, 10 rounds",
        [
            Contender("recdb", partial(recdb_estimates, "als", factors=64, epochs=10)),
            whole_job("als", factors=64, epochs=10),
            Contender("LensKit", lenskit_als, 3, "lenskit"),
        ],
    ),
    Row(
        "bayesian_mf",
        "`bayesian_mf` to RMSE 0.830 on ml-1m",
        [
            Contender("recdb", partial(recdb_estimates, "bayesian_mf", samples=25)),
            whole_job("bayesian_mf", samples=25),
            Contender("myFM", myfm_gibbs, 5, "myfm", (0, DENSE_LIMIT)),
        ],
    ),
]
