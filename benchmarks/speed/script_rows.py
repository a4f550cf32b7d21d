"""A whole process: from files to Pearson neighbours, `svd` and the top 10 for all users."""

import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.speed.contest import DENSE_LIMIT, Contender, Row, Trial
from benchmarks.speed.workload import Workload

TOP = 10


def with_recdb(workload: Workload) -> int:
    import recdb

    with TemporaryDirectory(dir=workload.scratch) as folder:
        db = recdb.connect(f"{folder}/script.duckdb", threads=workload.threads)
        db.load(workload.ratings_file)
        db.train("item_knn", similarity="pearson", neighbors=100)
        db.train("svd")
        return len(db.recommend_many(n=TOP, model="svd"))


def _surprise_svd(ratings: Any) -> Any:
    from surprise import SVD, Dataset, Reader

    reader = Reader(rating_scale=(ratings.rating.min(), ratings.rating.max()))
    return SVD(random_state=0).fit(Dataset.load_from_df(ratings, reader).build_full_trainset())


def with_their_own_calls(workload: Workload) -> int:
    """pandas correlates, and Surprise estimates each unseen item."""
    from heapq import nlargest

    ratings = workload.read()
    ratings.pivot_table(index="user", columns="item", values="rating").corr()
    model = _surprise_svd(ratings)
    items = set(model.trainset.all_items())
    return sum(
        len(nlargest(TOP, items - dict(seen).keys(), key=partial(model.estimate, user)))
        for user, seen in model.trainset.ur.items()
    )


def with_shortcuts(workload: Workload) -> int:
    """Surprise's quicker Pearson, and the lists straight from its factors in NumPy."""
    import numpy as np
    from surprise import KNNBasic

    model = _surprise_svd(workload.read())
    KNNBasic(sim_options={"name": "pearson", "user_based": False}).fit(model.trainset)
    scores = np.asarray(model.pu) @ np.asarray(model.qi).T + model.bi
    for user, seen in model.trainset.ur.items():
        scores[user, [item for item, _ in seen]] = -np.inf
    return np.argpartition(-scores, TOP)[:, :TOP].size


def _process(script: str, workload: Workload) -> Trial:
    words = [sys.executable, "-m", __name__, script, workload.folder, workload.scratch]
    run = partial(subprocess.check_output, [*words, str(workload.threads)], text=True)
    return Trial(run, lambda printed: f"{int(printed.split()[-1]):,} list rows")


def _peer(name: str, script: str) -> Contender:
    return Contender(name, partial(_process, script), 8, "surprise", (0, DENSE_LIMIT))


ROWS = [
    Row(
        "script",
        "whole process: files to Pearson, `svd` and all top 10s",
        [
            Contender("recdb", partial(_process, "with_recdb")),
            _peer("pandas and Surprise", "with_their_own_calls"),
            _peer("Surprise, with lists in NumPy", "with_shortcuts"),
        ],
    )
]

if __name__ == "__main__":
    script, folder, scratch, threads = sys.argv[1:]
    print(globals()[script](Workload(Path(folder), Path(scratch), int(threads))))
