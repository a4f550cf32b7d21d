"""The data that every contender gets: a MovieLens folder, and its ratings split 90/10 at random."""

import shutil
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array, csr_matrix, load_npz, save_npz

_LAYOUTS = {
    "ratings.csv": {"header": 0, "usecols": [0, 1, 2]},
    "ratings.dat": {"header": None, "usecols": [0, 2, 4], "sep": ":"},
    "u.data": {"header": None, "usecols": [0, 1, 2], "sep": "\t"},
}


@dataclass(frozen=True)
class Workload:
    folder: Path
    scratch: Path
    """A folder that all contenders share, removed after the run."""

    threads: int
    cleanup: ExitStack = field(default_factory=ExitStack)
    """Closed when the contender has been measured."""

    @property
    def ratings_file(self) -> Path:
        for name in _LAYOUTS:
            if (self.folder / name).exists():
                return self.folder / name
        raise SystemExit(f"{self.folder} has none of {', '.join(_LAYOUTS)}.")

    @cached_property
    def database(self) -> Path:
        """The folder, loaded and refreshed. It is made before any contender runs."""
        path = self.scratch / "refreshed.duckdb"
        for job in [] if path.exists() else [["load", self.folder], ["refresh"]]:
            words = [sys.executable, "-m", "recdb", *job, "--db", path]
            subprocess.run(words, check=True, capture_output=True)
        return path

    def read(self) -> Any:
        import pandas as pd

        frame = pd.read_csv(self.ratings_file, **_LAYOUTS[self.ratings_file.name])
        return frame.set_axis(["user", "item", "rating"], axis=1)

    def split(self) -> int:
        """Read the ratings once for all contenders, and say how many there are."""
        import pandas as pd

        frame = self.read()
        users, items = (pd.factorize(frame.iloc[:, n], sort=True)[0].astype("i4") for n in (0, 1))
        ratings = frame.iloc[:, 2].to_numpy(np.float32)
        hidden = np.random.default_rng(0).random(len(frame)) < 0.1
        shape = (users.max() + 1, items.max() + 1)
        for name, part in (("whole", slice(None)), ("train", ~hidden), ("test", hidden)):
            matrix = csr_array((ratings[part], (users[part], items[part])), shape=shape)
            save_npz(self.scratch / name, matrix, compressed=False)
        return len(frame)

    @cached_property
    def whole(self) -> csr_array:
        return load_npz(self.scratch / "whole.npz")

    @cached_property
    def train(self) -> csr_array:
        return load_npz(self.scratch / "train.npz")

    @cached_property
    def test(self) -> csr_array:
        return load_npz(self.scratch / "test.npz")


def recdb_fit(algorithm: str, ratings: csr_array, implicit: bool = False, **settings: Any) -> Any:
    """A function that fits the model anew, with nothing remembered from the last call."""
    from recdb.models import configure
    from recdb.shapes import TrainingData

    model = configure(algorithm, settings)
    scale = None if implicit else (float(ratings.data.min()), float(ratings.data.max()))
    return lambda: model.fit(TrainingData(ratings, scale))


def recdb_train(workload: Workload, algorithm: str, **settings: Any) -> Any:
    """A function that runs the whole job, on a file that serves the standard models."""
    import recdb

    path = shutil.copy(workload.database, workload.scratch / "trained.duckdb")
    db = recdb.connect(path, threads=workload.threads)
    return lambda: db.train(algorithm, "timed", force=True, **settings)


def surprise_trainset(ratings: csr_array) -> Any:
    """Surprise's form of the ratings, with positions as both its raw and its inner ids."""
    from surprise import Trainset

    def lists(matrix: csr_matrix) -> dict[int, list[tuple[int, float]]]:
        return {
            number: list(zip(row.indices.tolist(), row.data.tolist(), strict=True))
            for number, row in enumerate(matrix)
        }

    by_user, by_item = lists(csr_matrix(ratings)), lists(csr_matrix(ratings.T))
    scale = (float(ratings.data.min()), float(ratings.data.max()))
    ids = ({n: n for n in side} for side in (by_user, by_item))
    return Trainset(by_user, by_item, *ratings.shape, ratings.nnz, scale, *ids)
