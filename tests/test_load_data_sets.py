"""The published data sets, in their own layouts."""

import shutil

import numpy as np
import pandas as pd
import pytest
from loading import database, ratings, rows, write
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from recdb import RecdbError

COUNTS = "select count(*), count(distinct user_id), (select count(*) from items) from ratings"
AVATAR = 19995


def test_100k_loads_without_its_splits_and_refuses_1m(public_data, tmp_path):
    db = database(tmp_path)
    archive = shutil.make_archive(tmp_path / "ml-100k", "zip", public_data, "ml-100k")
    assert db.load(archive).repeats == 0
    assert rows(db, COUNTS) == [(100_000, 943, 1682)]
    assert rows(
        db, "select year, genres from items where item_id in (1, 267) order by item_id"
    ) == [
        (1995, ["Animation", "Children's", "Comedy"]),
        (None, []),
    ]
    assert rows(db, "select age, gender, occupation from users where user_id = 1") == [
        (24, "M", "technician")
    ]
    assert not db.load(public_data / "ml-100k").changed
    for other in ("ml-1m/movies.dat", "kaggle-movies"):
        with pytest.raises(RecdbError, match=r"different data sets.*--replace"):
            db.load(public_data / other)


def test_the_course_copy(public_data, tmp_path):
    db = database(tmp_path)
    db.load(public_data / "ml-100k-course")
    assert rows(db, COUNTS) == [(100_003, 944, 1682)]
    assert rows(db, "select title from items where item_id = 50") == [("Star Wars (1977)",)]


def test_1m_and_10m(public_data, tmp_path):
    db = database(tmp_path)
    db.load(
        public_data / "ml-1m/movies.dat",
        public_data / "ml-1m/users.dat",
        write(tmp_path, "ratings.dat", "1::73::4.5::978300760\n"),
        write(tmp_path, "tags.dat", '1::73::"so sad: really::1215184630\n'),
    )
    assert rows(db, "select title from items where item_id in (73, 260) order by item_id") == [
        ("Misérables, Les (1995)",),
        ("Star Wars: Episode IV - A New Hope (1977)",),
    ]
    assert rows(db, "select gender, age, zip_code from users where user_id = 4") == [
        ("M", 45, "02460")
    ]
    assert ratings(db) == [(1, 73, 4.5)]
    assert rows(db, "select tag from tags") == [('"so sad: really',)]


def test_movies_2000s(public_data, tmp_path):
    db = database(tmp_path)
    db.load(public_data / "movies-2000s", write(tmp_path, "ratings-2000s.csv", "4,4993,4.5\n"))
    assert rows(db, COUNTS) == [(1, 1, 33_168)]
    assert sorted(db.find_items("Lord of the Rings").item_id) == [4993, 5952, 7153]
    assert rows(db, "from item_features where value = '(no genres listed)'") == []


def test_lastfm_needs_implicit(public_data, tmp_path):
    db = database(tmp_path)
    with pytest.raises(RecdbError, match="--implicit"):
        db.load(public_data / "lastfm-2k")
    assert db.load(public_data / "lastfm-2k", implicit=True).rejected == 0
    assert rows(db, "select count(*), max(rating) from ratings") == [(92_834, 352_698)]
    assert rows(db, "select title from items where item_id = 1686") == [('"Weird Al" Yankovic',)]


def nearest_to_avatar(db, fields, vectorizer):
    texts = db.sql(
        "select item_id, any_value(title) as title, coalesce(string_agg(value, ' '), '') as text"
        " from items left join (from item_features where field in $fields) using (item_id)"
        " group by item_id",
        {"fields": fields},
    )
    vectors = vectorizer.fit_transform(texts.text)
    scores = cosine_similarity(vectors[np.flatnonzero(texts.item_id == AVATAR)], vectors)[0]
    return pd.Series(scores, texts.title).nlargest(4)[1:].to_dict()


@pytest.mark.slow
def test_tmdb_5000(public_data, tmp_path):
    db = database(tmp_path)
    db.load(public_data / "tmdb-5000")
    fields = ["genres", "keywords", "spoken_languages"]
    assert nearest_to_avatar(db, fields, TfidfVectorizer(stop_words="english")) == pytest.approx(
        {"Planet of the Apes": 0.440, "Gravity": 0.429, "Aliens": 0.429}, abs=5e-4
    )
    query = f'select year, budget, director, "cast"[1] from items where item_id = {AVATAR}'
    assert rows(db, query) == [(2009, 237_000_000, ["James Cameron"], "Sam Worthington")]


@pytest.mark.slow
def test_the_flattened_copy(public_data, tmp_path):
    db, counts = database(tmp_path), CountVectorizer()
    db.load(public_data / "movie-dataset")
    assert nearest_to_avatar(
        db, ["keywords", "cast", "genres", "director"], counts
    ) == pytest.approx(
        {
            "Guardians of the Galaxy": 0.4234,
            "Aliens": 0.3774,
            "Star Wars: Clone Wars: Volume 1": 0.3464,
        },
        abs=5e-5,
    )
    assert len(counts.vocabulary_) == 14_845
    assert rows(db, f"select genres from items where item_id = {AVATAR}") == [
        (["Action", "Adventure", "Fantasy", "Science Fiction"],)
    ]


@pytest.mark.slow
@pytest.mark.parametrize("metadata_first", [True, False])
def test_metadata_joins_ratings_only_through_links(public_data, tmp_path, metadata_first):
    db, small = database(tmp_path), public_data / "ml-latest-small-2016"
    files = [small / "ratings.csv", public_data / "tmdb-5000/tmdb_5000_movies.csv"]
    db.load(files[metadata_first])
    assert "links.csv" in str(db.load(files[not metadata_first]))
    assert rows(db, "select count(title) from items") == [(0,)]

    db.load(small / "links.csv")
    query = "select title, count(*) from ratings join items using (item_id) where budget >= 0"
    counts = rows(db, f"{query} group by item_id, title order by 2 desc")
    assert counts[0] == ("Forrest Gump", 341)
    assert sum(count for _, count in counts) == 66_947


def test_the_movies_dataset(public_data, tmp_path):
    db = database(tmp_path)
    trap = tmp_path / "evaluated"
    keywords = pd.DataFrame(
        {"id": [862, 8844], "keywords": ["[{'id': 1, 'name': 'toy'}]", f"[open('{trap}', 'w')]"]}
    )
    credits = pd.DataFrame(
        {
            "cast": ["""[{'name': "Pat O'Brien", 'profile_path': None}]"""],
            "crew": ["[{'job': 'Editor', 'name': 'Lee'}, {'job': 'Director', 'name': 'John'}]"],
            "id": [862],
        }
    )
    db.load(public_data / "kaggle-movies", keywords, credits)
    assert rows(db, COUNTS) == [(100_004, 671, 9125)]
    query = (
        'select title, imdb_id, genres[1], keywords, "cast", director from items where item_id = 1'
    )
    assert rows(db, query) == [
        ("Toy Story", "tt0114709", "Animation", ["toy"], ["Pat O'Brien"], ["John"])
    ]
    assert not trap.exists()


def test_ratings_under_tmdb_ids_do_not_mix_with_movielens_ids(tmp_path):
    db = database(tmp_path)
    films = pd.DataFrame({"id": [5], "title": "Four Rooms", "original_title": "", "vote_count": 1})
    db.load(films)
    db.load(pd.DataFrame({"user": [1], "tmdbId": [5], "rating": [4]}))
    assert rows(db, "select title from ratings join items using (item_id)") == [("Four Rooms",)]
    with pytest.raises(RecdbError, match="TMDB's ids"):
        db.load(pd.DataFrame({"userId": [2], "movieId": [5], "rating": [4]}))
