"""What people call their columns."""

import re
import unicodedata
from collections.abc import Sequence

# For each of recdb's columns, groups of spellings from the most to the least certain.
_SPELLINGS = {
    "user_id": (
        "userid",
        "customerid custid reviewerid memberid visitorid clientid accountid profileid uid userno",
        "user users customer reviewer member visitor client viewer reader listener rater",
        "username customername",
    ),
    "item_id": (
        "itemid movieid",
        "productid filmid bookid artistid songid trackid animeid gameid articleid businessid"
        " recipeid jokeid showid videoid contentid stockcode iid itemno",
        "isbn asin sku",
        "item items movie product film book artist song track game",
    ),
    "rating": (
        "rating",
        "ratings userrating yourrating myrating bookrating movierating ratingvalue",
        "score stars starrating reviewscore",
        "overall rate grade vote",
    ),
    "count": (
        "count counts plays playcount listencount listens weight quantity qty purchases clicks"
        " views",
    ),
    "time": (
        "timestamp ratedat taggedat",
        "datetime unixtime unixtimestamp unixreviewtime timestampms ratingtimestamp ts",
        "date daterated ratingdate dateofrating reviewdate ratedon",
        "time reviewtime ratingtime updatedat",
        "createdat created",
    ),
    "tag": ("tag",),
    "title": (
        "title",
        "movietitle booktitle filmtitle itemtitle producttitle primarytitle",
        "name moviename itemname productname artistname",
    ),
    "year": ("year", "releaseyear yearofpublication publicationyear yearofrelease startyear"),
    "genres": ("genres", "genre", "categories category"),
    "imdb_id": ("imdbid", "const tconst imdb"),
    "tmdb_id": ("tmdbid", "tmdb"),
    "id": ("id",),
}
_MEANINGS = {
    spelling: (column, certainty)
    for column, groups in _SPELLINGS.items()
    for certainty, group in enumerate(groups)
    for spelling in group.split()
}
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")


def plain(heading: str) -> str:
    """'User ID', 'userId' and 'user_id' are all 'userid'."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading).casefold())


def meaning(heading: str) -> tuple[str, int] | None:
    """recdb's name for the column, and how uncertain that is. 'Rating (1-5)' is a rating."""
    bare = re.sub(r"\(.*\)|\[.*\]", "", unicodedata.normalize("NFKC", heading))
    return _MEANINGS.get(plain(bare))


def positions_of(column: str, header: Sequence[str]) -> list[int]:
    """Where the most certain spellings of `column` stand."""
    found = {
        position: known[1]
        for position, heading in enumerate(header)
        if (known := meaning(heading)) and known[0] == column
    }
    return [position for position, rank in found.items() if rank == min(found.values())]


def snake_case(heading: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", unicodedata.normalize("NFKC", heading))
    return re.sub(r"[\W_]+", "_", words).strip("_").lower()


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None
