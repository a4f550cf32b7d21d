"""Write `sample/` from `films.txt`: real films, rated by simulated viewers.

Run `python data/make_sample.py`. Each viewer loves one taste, likes another and dislikes a third.
"""

import re
from pathlib import Path

import numpy as np
import pandas as pd

_HERE = Path(__file__).parent
_VIEWERS = 500
_START = int(pd.Timestamp("2023-01-01", tz="UTC").timestamp())
_DAY = 86_400


def read_films() -> pd.DataFrame:
    films, taste = [], ""
    for line in (_HERE / "films.txt").read_text(encoding="utf-8").splitlines():
        if heading := re.fullmatch(r"\[(\w+)\]", line):
            taste = heading[1]
        elif line and not line.startswith("#"):
            title, year, genres = line.split(" | ")
            films.append((f"{title} ({year})", genres.replace(" ", "|"), taste))
    frame = pd.DataFrame(films, columns=["title", "genres", "taste"])
    return frame.assign(movieId=frame.index + 1, fame=1 / (frame.groupby("taste").cumcount() + 5))


def simulate(films: pd.DataFrame, seed: int = 7) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The viewers and their ratings."""
    random = np.random.default_rng(seed)
    genres = films["genres"].str.get_dummies().to_numpy()
    quality = 4 * (films["fame"] - films["fame"].mean()) + random.normal(0, 0.15, len(films))
    viewers, ratings = [], []
    for viewer in range(1, _VIEWERS + 1):
        loved, liked, disliked = random.choice(films["taste"].unique(), 3, replace=False)
        fondness = films["taste"].map({loved: 1.2, liked: 0.7, disliked: -1.3}).fillna(0).to_numpy()
        fondness = fondness + genres @ random.normal(0, 0.15, genres.shape[1])
        chance = films["fame"].to_numpy() * np.exp(2.5 * np.maximum(fondness, 0))
        seen = random.choice(len(films), random.integers(18, 50), False, chance / chance.sum())
        opinion = 3.1 + random.normal(0, 0.25) + fondness + quality.to_numpy()
        stars = np.round(2 * (opinion[seen] + random.normal(0, 0.4, len(seen)))) / 2
        days = random.uniform(0, 365) + np.sort(random.uniform(0, 365, len(seen)))
        times = _START + (random.permutation(days) * _DAY).astype(int)
        viewers.append((viewer, f"{loved} and {liked}"))
        columns = {"movieId": seen + 1, "rating": stars.clip(0.5, 5), "timestamp": times}
        ratings.append(pd.DataFrame({"userId": viewer} | columns).sort_values("movieId"))
    return pd.DataFrame(viewers, columns=["userId", "simulated_taste"]), pd.concat(ratings)


def write_sample(folder: Path) -> None:
    films = read_films()
    viewers, ratings = simulate(films[films["taste"] != "new"])
    films[["movieId", "title", "genres"]].to_csv(folder / "movies.csv", index=False)
    viewers.to_csv(folder / "users.csv", index=False)
    ratings.to_csv(folder / "ratings.csv", index=False)


if __name__ == "__main__":
    write_sample(_HERE / "sample")
