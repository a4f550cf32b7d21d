"""Other libraries' models, stored as factor tables, so that `evaluate` measures them too."""

import numpy as np
import pandas as pd
import surprise
from implicit.als import AlternatingLeastSquares
from implicit.nearest_neighbours import bm25_weight
from scipy.sparse import csr_matrix

from recdb.kernels.threads import serial_blas
from recdb.models.base import Model
from recdb.shapes import Factors, FoldIn, TrainingData

# A model must say how to fold a new user in, though no fold has one.
_UNUSED = FoldIn(regularization=1)


class Surprise(Model):
    algorithm: str

    def fit(self, data: TrainingData) -> Factors:
        cells = data.ratings.tocoo()
        frame = pd.DataFrame({"user": cells.row, "item": cells.col, "rating": cells.data})
        # Surprise descends in the order of the rows, and its own splitters shuffle them.
        shuffled = frame.sample(frac=1, random_state=0)
        reader = surprise.Reader(rating_scale=data.scale)
        training = surprise.Dataset.load_from_df(shuffled, reader).build_full_trainset()
        fitted = getattr(surprise, self.algorithm)(random_state=0).fit(training)

        users = [training.to_inner_uid(user) for user in range(cells.shape[0])]
        rated = [training.to_raw_iid(item) for item in training.all_items()]
        vectors, biases = np.zeros((cells.shape[1], fitted.n_factors)), np.zeros(cells.shape[1])
        vectors[rated], biases[rated] = fitted.qi, fitted.bi
        mean = float(training.global_mean) if fitted.biased else 0
        known = data.item_counts > 0
        user_side = np.asarray(fitted.pu)[users], np.asarray(fitted.bu)[users]
        return Factors(user_side[0], vectors, user_side[1], biases, mean, known, _UNUSED, True)


class ImplicitAls(Model):
    bm25: bool = False
    """Damp large counts first, with settings that suit play counts better than the defaults."""

    def fit(self, data: TrainingData) -> Factors:
        counts, settings = csr_matrix(data.ratings), {}
        if self.bm25:
            counts = bm25_weight(counts.T, K1=100, B=0.8).T.tocsr()
            settings = {"factors": 64, "regularization": 0.05, "alpha": 2.0}
        with serial_blas():
            fitted = AlternatingLeastSquares(random_state=0, **settings)
            fitted.fit(counts, show_progress=False)
        no_biases = map(np.zeros, counts.shape)
        tables = fitted.user_factors, fitted.item_factors
        return Factors(*tables, *no_biases, 0, data.item_counts > 0, _UNUSED, False)


PEERS = {
    "Surprise SVD": Surprise(algorithm="SVD"),
    "Surprise NMF": Surprise(algorithm="NMF"),
    "implicit ALS": ImplicitAls(),
    "implicit ALS, BM25 weights": ImplicitAls(bm25=True),
}
