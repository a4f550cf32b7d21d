"""Write simulated ratings in MovieLens' layout: `python -m benchmarks.simulate 25m FOLDER`.

Viewers have tastes over genres, which decide both what they watch and how they rate it. Films draw
most of their viewers soon after they come out. The same shape and seed give the same files.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import csv

_GENRE_NAMES = (
    "Drama|Comedy|Thriller|Romance|Action|Horror|Documentary|Crime|Adventure|Sci-Fi|Children|"
    "Animation|Mystery|Fantasy|War|Western|Musical|Film-Noir"
)
GENRES = np.array(_GENRE_NAMES.split("|"))
FIRST_YEAR, YEARS = 1996, 24
LEAST_RATINGS = 20
VIEWERS_ALIKE = 64
"""So many viewers share one chance of watching each film, which keeps the drawing quick."""

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Size:
    users: int
    items: int
    ratings: int
    head: float
    """About how many films are hits, before popularity falls away."""

    tail: float
    """The power of the rank by which it then falls."""


SIZES = {
    "1m": Size(6_040, 3_706, 1_000_209, head=900, tail=3.2),
    "2.5m": Size(16_254, 20_000, 2_500_000, head=700, tail=2.4),
    "10m": Size(69_878, 10_677, 10_000_054, head=700, tail=2.4),
    "25m": Size(162_541, 59_047, 25_000_095, head=700, tail=2.4),
}


@dataclass(frozen=True)
class Films:
    genres: NDArray[np.bool_]
    traits: Floats
    quality: Floats
    appeal: Floats
    released: Floats
    """In years from the first rating; older films are negative."""


def invent_films(size: Size, rng: np.random.Generator) -> Films:
    shares = 1 / (np.arange(len(GENRES)) + 2)
    genres = rng.random((size.items, len(GENRES))) < 0.5 * shares
    genres[np.arange(size.items), rng.choice(len(GENRES), size.items, p=shares / shares.sum())] = 1
    traits = genres - genres.mean(axis=0) + rng.normal(0, 0.25, genres.shape)
    traits /= np.linalg.norm(traits, axis=1, keepdims=True)
    appeal = (1 + rng.permutation(size.items) / size.head) ** -size.tail
    quality = rng.normal(0, 0.4, size.items) + 0.25 * appeal
    released = YEARS - 0.5 - np.minimum(rng.exponential(22, size.items), 100)
    return Films(genres, traits, quality, appeal, released)


def rating_counts(size: Size, rng: np.random.Generator) -> Integers:
    """Long-tailed, and adding up to exactly the number of ratings."""
    weights = np.minimum(rng.lognormal(0, 1.25, size.users), 40)
    extra = rng.multinomial(size.ratings - LEAST_RATINGS * size.users, weights / weights.sum())
    return LEAST_RATINGS + extra


def rate(
    users: Integers, counts: Integers, films: Films, rng: np.random.Generator
) -> dict[str, NDArray[np.generic]]:
    """The ratings of a group of viewers who joined together and share part of their taste."""
    taste, joined = rng.normal(0, 1, len(GENRES)), rng.uniform(0, YEARS - 1)
    age = joined + 1 - films.released
    freshness = np.where(age > 0, 1 + 6 * np.exp(-np.abs(age) / 2), 1e-9)
    chances = films.appeal * freshness * np.exp(0.9 * films.traits @ taste)
    cumulative = np.cumsum(chances / chances.sum())
    watched = [_draw(count, chances, cumulative, rng) for count in counts]
    items, who = np.concatenate(watched), np.repeat(np.arange(len(users)), counts)

    tastes = 0.7 * taste + rng.normal(0, 0.7, (len(users), len(GENRES)))
    liking = 0.42 * np.einsum("ij,ij->i", tastes[who], films.traits[items])
    generosity = rng.normal(0, 0.4, len(users))[who]
    stars = 3.25 + generosity + films.quality[items] + liking + rng.normal(0, 0.72, len(items))
    years = np.maximum(joined + rng.beta(0.4, 1, len(items)), films.released[items])
    return {
        "userId": users[who] + 1,
        "movieId": items + 1,
        "rating": np.clip(np.round(2 * stars) / 2, 0.5, 5),
        "timestamp": ((FIRST_YEAR - 1970 + years) * 365.25 * 86_400).astype(np.int64),
    }


def _draw(count: int, chances: Floats, cumulative: Floats, rng: np.random.Generator) -> Integers:
    """`count` different films, in order of id."""
    drawn = pd.unique(np.searchsorted(cumulative[:-1], rng.random(2 * count)))[:count]
    if len(drawn) < count:  # A heavy viewer keeps drawing the same hits: race all films instead.
        drawn = np.argpartition(rng.exponential(size=len(chances)) / chances, count - 1)[:count]
    return np.sort(drawn)


def simulate(size: Size, folder: Path, seed: int = 0) -> None:
    rng = np.random.default_rng(seed)
    films, counts = invent_films(size, rng), rating_counts(size, rng)
    groups = np.array_split(rng.permutation(size.users), -(-size.users // VIEWERS_ALIKE))
    ratings = pa.concat_tables(pa.table(rate(users, counts[users], films, rng)) for users in groups)
    ratings = ratings.take(np.argsort(ratings["userId"].to_numpy(), kind="stable"))
    folder.mkdir(parents=True, exist_ok=True)
    csv.write_csv(ratings, folder / "ratings.csv", csv.WriteOptions(quoting_header="none"))
    years = np.floor(FIRST_YEAR + films.released).astype(int)
    movies = {
        "movieId": np.arange(size.items) + 1,
        "title": [f"Simulated Film {number} ({year})" for number, year in enumerate(years, 1)],
        "genres": ["|".join(sorted(GENRES[has])) for has in films.genres],
    }
    pd.DataFrame(movies).to_csv(folder / "movies.csv", index=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=SIZES)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    simulate(SIZES[arguments.shape], arguments.folder, arguments.seed)
