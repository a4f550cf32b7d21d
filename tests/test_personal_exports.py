"""One person's ratings from IMDb, Letterboxd or MovieLens."""

import zipfile

import pandas as pd
import pytest
from loading import database, write

from recdb import RecdbError

LETTERBOXD = "Date,Name,Year,Letterboxd URI,Rating\n"
FILMS = {
    1: "Matrix, The (1999)",
    2: "Seven (a.k.a. Se7en) (1995)",
    3: "Amelie (Fabuleux destin d'Amélie Poulain, Le) (2001)",
    4: "Alien³ (1992)",
    5: "(500) Days of Summer (2009)",
    6: "Star Wars: Episode VI - Return of the Jedi (1983)",
    7: "A-Team, The (2010)",
    8: "Avventura, L' (1960)",
    9: "Hamlet (2000)",
    10: "Hamlet (2000)",
    11: "Frozen (2013)",
    12: "Fargo (1996)",
    13: "King Kong (1933)",
    14: "King Kong (2005)",
}


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    db = database(tmp_path_factory.mktemp("films"))
    db.load(items=pd.DataFrame({"id": FILMS.keys(), "title": FILMS.values()}), scale=(1, 5))
    return db


@pytest.mark.parametrize(
    ("title", "year", "item"),
    [
        ("The Matrix", 1999, 1),
        ("THE MATRIX", 2000, 1),
        ("Se7en", 1995, 2),
        ("Amélie", 2001, 3),
        ("Le Fabuleux Destin d’Amélie Poulain", 2001, 3),
        ("Alien 3", 1992, 4),
        ("500 Days of Summer", 2009, 5),
        ("Return of the Jedi", 1983, 6),
        ("The A-Team", 2010, 7),
        ("L'Avventura", 1960, 8),
        ("King Kong", 2005, 14),
        ("Fargo", "", 12),
    ],
)
def test_titles_match_however_they_are_spelt(db, tmp_path, title, year, item):
    match = db.match_export(write(tmp_path, "r.csv", f"{LETTERBOXD},{title},{year},,4\n"))
    assert (match.history, match.unmatched) == ({item: 4}, [])


def test_a_doubtful_match_is_reported_and_not_guessed(db, tmp_path):
    lines = (
        ",Hamlet,2000,,4\n\n,King Kong,1976,,4\n,King Kong,,,4\n,The Frozen,2012,,4\n,Fargo,,,\n"
    )
    match = db.match_export(write(tmp_path, "r.csv", LETTERBOXD + lines))
    assert match.history == {}
    assert [(row.line, row.title) for row in match.unmatched] == [
        (2, "Hamlet"),
        (4, "King Kong"),
        (5, "King Kong"),
        (6, "The Frozen"),
        (7, "Fargo"),
    ]
    assert match.unmatched[0].reason == "it could be Hamlet (2000) [9] or Hamlet (2000) [10]"
    assert match.unmatched[-1].reason == "it has no rating"


def test_an_older_imdb_export_is_converted_to_the_scale(db, tmp_path):
    text = (
        "Const,Your Rating,Date Rated,Title,Title Type,IMDb Rating,Year\n"
        "tt0133093,7,2019-01-02,The Matrix,movie,8.7,1999\n"
        "tt0211915,1,2019-01-02,Amélie,movie,8.3,2001\n"
        "tt2802850,9,2019-01-02,Fargo,tvSeries,8.9,1996\n"
    )
    match = db.match_export(write(tmp_path, "r.csv", text.encode("cp1252")))
    assert match.history == {1: 3.5, 3: 1}
    assert [row.reason for row in match.unmatched] == ["it is not a film (tvSeries)"]


def test_a_movielens_id_counts_only_if_the_title_agrees(db, tmp_path):
    text = "movie_id,imdb_id,tmdb_id,rating,title\n1,,,5,Toy Story (1995)\n9,,,3,Hamlet (2000)\n"
    assert db.match_export(write(tmp_path, "r.csv", text)).history == {9: 3}


def test_letterboxds_whole_archive(db, tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("diary.csv", f"{LETTERBOXD},Fargo,1996,,2\n")
        archive.writestr("ratings.csv", f"{LETTERBOXD},Fargo,1996,,5\n")
    assert db.match_export(tmp_path / "export.zip").history == {12: 5}


def test_a_file_without_ratings_is_refused(db, tmp_path):
    with pytest.raises(RecdbError, match="not an export of ratings"):
        db.match_export(write(tmp_path, "watchlist.csv", "Date,Name,Year\n,Fargo,1996\n"))


@pytest.fixture(scope="module")
def movielens(public_data, tmp_path_factory):
    db, folder = database(tmp_path_factory.mktemp("small")), public_data / "ml-latest-small-2016"
    db.load(folder / "movies.csv", folder / "links.csv", scale=(0.5, 5))
    return db


@pytest.mark.parametrize(
    ("site", "history", "unmatched"),
    [
        ("imdb", {2571: 5, 4973: 4.5, 1: 3.5, 1917: 1}, ["Breaking Bad", "Oppenheimer"]),
        (
            "letterboxd",
            {2571: 5, 4973: 4.5, 47: 4, 5618: 5, 4886: 3.5, 1221: 4.5, 1917: 0.5},
            ["Oppenheimer"],
        ),
        ("movielens", {2571: 5, 1: 3.5, 1917: 1}, []),
    ],
)
def test_the_three_sites(movielens, public_data, site, history, unmatched):
    match = movielens.match_export(public_data / "exports" / f"{site}.csv")
    assert match.history == history
    assert [row.title for row in match.unmatched] == unmatched


def test_tmdbs_titles_find_the_films_that_links_name(movielens, public_data, tmp_path):
    """Letterboxd takes its titles and years from TMDB."""
    links = pd.read_csv(public_data / "ml-latest-small-2016/links.csv")
    films = pd.read_csv(public_data / "tmdb-5000/tmdb_5000_movies.csv")
    films = films.merge(links, left_on="id", right_on="tmdbId")
    export = pd.DataFrame({"Name": films.title, "Year": films.release_date.str[:4], "Rating": 4})
    found = set(movielens.match_export(write(tmp_path, "r.csv", export.to_csv())).history)
    assert found <= set(films.movieId)
    assert len(found) >= 0.97 * len(films)
