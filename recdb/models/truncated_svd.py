import numpy as np
from scipy.sparse import csr_array

from recdb.kernels.threads import serial_blas
from recdb.models._factorization import FactorCount, Factorization, ranking_factors
from recdb.models._ratings import liking, require_feedback, votes_of
from recdb.shapes import Factors, FoldIn, TrainingData
from recdb.shapes.arrays import Floats, with_values


class TruncatedSvd(Factorization):
    """Recommend from the best low-rank copy of the rating matrix, with missing ratings as zeros.

    Cremonesi, Koren and Turrin 2010, "Performance of recommender algorithms on top-N
    recommendation tasks" (PureSVD). The singular values are kept in the model's details. Time
    grows with ratings × factors: under a minute for 25 million ratings.
    """

    factors: FactorCount = 20

    def fit(self, data: TrainingData) -> Factors:
        require_feedback(data)
        vote = liking(data)
        values = votes_of(data, vote) if data.implicit else data.ratings.data
        matrix = with_values(data.ratings, values.astype(np.float64))
        singular_values, items = self._decompose(matrix)
        # Each pair of vectors is settled only up to its sign.
        items *= np.where(items.sum(axis=0) < 0, -1, 1)
        return ranking_factors(
            data,
            matrix @ items,
            items,
            FoldIn(0, "projection", vote=vote),
            # A missing rating counts as zero, so scores are ratings only where none is missing.
            estimates_ratings=not data.implicit and matrix.nnz == np.prod(matrix.shape),
            details={"singular_values": singular_values.tolist()},
        )

    def _decompose(self, matrix: csr_array) -> tuple[Floats, Floats]:
        """The largest singular values, largest first, and the items' singular vectors."""
        from scipy.sparse.linalg import svds

        if not matrix.data.any():
            return np.zeros(1), np.zeros((matrix.shape[1], 1))
        with serial_blas():
            if self.factors < min(matrix.shape):
                rng = np.random.default_rng(self.seed)
                _, values, rows = svds(matrix, self.factors, rng=rng, return_singular_vectors="vh")
            else:  # svds cannot give every value; this matrix is no larger than its factors.
                _, values, rows = np.linalg.svd(matrix.toarray(), full_matrices=False)
        order = np.argsort(-values, kind="stable")
        return values[order], rows[order].T * (values[order] > 1e-6 * values.max())
