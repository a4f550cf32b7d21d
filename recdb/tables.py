"""SQLAlchemy tables for the public relations: `select(recdb.tables.ratings)`.

They are declared because duckdb-engine cannot reflect. A test holds them equal to the file's.
"""

from typing import Any

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Double,
    Float,
    Integer,
    MetaData,
    String,
    Table,
)
from sqlalchemy.types import NullType

metadata = MetaData()

# Ids are BIGINT or VARCHAR, as the data has them, so their values pass through untouched.
_AS_STORED = NullType
_Described = tuple[Any, str]

_USER = (_AS_STORED, "The user's own id.")
_ITEM = (_AS_STORED, "The item's own id.")
_MODEL = (String, "The model, as `models` names it.")
_SIMILARITY = (Double, "How alike the two are, by the model's own measure.")
_STATS = {
    "rating_count": (BigInteger, "How many ratings."),
    "rating_mean": (Double, "Their mean."),
    "rating_stddev": (Double, "Their sample standard deviation; null for a single rating."),
}
_FACTORS = {
    "factors": (ARRAY(Float), "The latent vector."),
    "bias": (Double, "Added to every score, beside the model's global_mean."),
}


def _relation(name: str, /, **columns: _Described) -> Table:
    described = (Column(key, kind, comment=text) for key, (kind, text) in columns.items())
    return Table(name, metadata, *described)


ratings = _relation(
    "ratings",
    user_id=_USER,
    item_id=_ITEM,
    rating=(Double, "The rating or, for implicit feedback, the count."),
    rated_at=(DateTime, "When, in UTC; null if unknown."),
)
items = _relation(
    "items",
    item_id=_ITEM,
    title=(String, "The title as it was loaded."),
    year=(Integer, "The year of release."),
    genres=(ARRAY(String), "The genres."),
    imdb_id=(String, "IMDb's id, such as tt0114709."),
    tmdb_id=(BigInteger, "TMDB's id."),
)
users = _relation("users", user_id=_USER)
tags = _relation(
    "tags",
    user_id=_USER,
    item_id=_ITEM,
    tag=(String, "The tag as it was typed."),
    tagged_at=(DateTime, "When, in UTC; null if unknown."),
)
item_features = _relation(
    "item_features",
    item_id=_ITEM,
    field=(String, "The kind of value: genres, tags, keywords, cast and so on."),
    value=(String, "One value of that kind."),
)
item_stats = _relation("item_stats", item_id=_ITEM, **_STATS)
user_stats = _relation("user_stats", user_id=_USER, **_STATS)
co_ratings = _relation(
    "co_ratings",
    item_id=_ITEM,
    other_item_id=(_AS_STORED, "The other item."),
    co_rating_count=(Integer, "How many users rated both."),
)
item_similarity = _relation(
    "item_similarity",
    model_name=_MODEL,
    item_id=_ITEM,
    other_item_id=(_AS_STORED, "One of its neighbours."),
    similarity=_SIMILARITY,
    co_rating_count=(Integer, "How many users had rated both; null if the model does not count."),
)
user_similarity = _relation(
    "user_similarity",
    model_name=_MODEL,
    user_id=_USER,
    other_user_id=(_AS_STORED, "One of their neighbours."),
    similarity=_SIMILARITY,
    co_rating_count=(Integer, "How many items both had rated."),
)
user_factors = _relation("user_factors", model_name=_MODEL, user_id=_USER, **_FACTORS)
item_factors = _relation("item_factors", model_name=_MODEL, item_id=_ITEM, **_FACTORS)
recommendations = _relation(
    "recommendations",
    user_id=_USER,
    rank=(BigInteger, "The place in the user's list, from 1."),
    item_id=_ITEM,
    score=(Double, "The score at the last refresh."),
    source=(String, "The model that gave the row."),
)
models = _relation(
    "models",
    model_name=(String, "The name to ask for it by."),
    algorithm=(String, "The algorithm."),
    version=(Integer, "The version being served; null if there is none."),
    default_for=(ARRAY(String), "The questions that it answers when no model is named."),
    stale=(Boolean, "Whether the data has changed since the fit."),
    held=(Boolean, "Whether it was rolled back, so that refresh leaves it alone."),
    fitted_at=(DateTime, "When the served version was fitted, in UTC."),
    fit_seconds=(Double, "How long that took."),
    settings=(String, "All of its settings, as JSON."),
    details=(String, "What the fit found out, as JSON: singular values, a chosen mix."),
    global_mean=(Double, "The constant term of its rating estimates."),
    previous_version=(Integer, "The version that rollback would restore."),
    problem=(String, "Why the latest fit is not being served."),
)
runs = _relation(
    "runs",
    run_id=(String, "Identifies the run."),
    job=(String, "The command that ran."),
    status=(String, "ok; partial if a model failed or was refused; or failed."),
    started_at=(DateTime, "When, in UTC."),
    seconds=(Double, "How long it took, up to publishing."),
    message=(String, "What went wrong."),
    steps=(_AS_STORED, "Each step's name, status, seconds, engine and message."),
)
rejected_rows = _relation(
    "rejected_rows",
    file=(String, "Where the row came from."),
    line=(BigInteger, "Its line there."),
    text=(String, "The row."),
    reason=(String, "Why it was refused."),
    rejected_at=(DateTime, "When, in UTC."),
)
settings = _relation(
    "settings",
    implicit=(Boolean, "Whether ratings are counts, such as plays, and not opinions."),
    scale_low=(Double, "The lowest rating allowed."),
    scale_high=(Double, "The highest rating allowed."),
    min_co_ratings=(Integer, "The least that co_rating_threshold may be."),
    max_co_rated_items=(Integer, "The threshold rises until no more items than this can reach it."),
    co_rating_threshold=(Integer, "co_ratings has every pair with at least this many co-raters."),
    stored_list_length=(Integer, "How many items `recommendations` keeps for each user."),
)
