"""The result of a query on another database."""

import re
from urllib.parse import quote, quote_plus

import pyarrow as pa
from sqlalchemy import URL, NullPool, create_engine, make_url
from sqlalchemy.exc import SQLAlchemyError

from recdb.errors import RecdbError
from recdb.formats.arrow_grid import ArrowGrid, arrow_column

_BATCH_ROWS = 100_000


def query_grid(url_text: str, query: str) -> ArrowGrid:
    """No message quotes the URL, and no error is chained: a driver's may hold the password."""
    url = _parse(url_text)
    name = (
        f"the query on {URL.create(url.drivername, None, None, url.host, url.port, url.database)}"
    )
    try:
        return ArrowGrid(name, _fetch(url, query))
    except ImportError as error:
        problem = f"its driver is not installed ({error})"
    except Exception as error:  # Each driver has errors of its own.
        problem = " ".join(str(getattr(error, "orig", None) or error).split())
    raise RecdbError(_without_secrets(f"Could not run {name}: {problem}", url))


def _parse(text: str) -> URL:
    try:
        url = make_url(text)
    except (SQLAlchemyError, ValueError):
        url = None
    if url is None or (url.password is not None and _has_stray_at(text, url)):
        raise RecdbError(
            "--from-url takes a SQLAlchemy URL, such as postgresql://user:password@host/database."
            " Write an @ in a password as %40."
        )
    return url


def _has_stray_at(text: str, url: URL) -> bool:
    """One in a password, even after a `?`, leaves the rest of it in the host or the database."""
    several = text.count("@") > 1 + str(url.username).count("@")
    return several or bool(re.search(r"\?.*=", str(url.password)))


def _fetch(url: URL, query: str) -> pa.Table:
    # Never committed, against a mistaken query. SQLite's driver begins no transaction for some.
    with create_engine(url, poolclass=NullPool).connect() as connection:
        if url.get_backend_name() == "sqlite":
            connection.exec_driver_sql("pragma query_only = on")
        options = {"stream_results": True, "no_parameters": True}
        result = connection.exec_driver_sql(query, execution_options=options)
        names = list(result.keys())
        batches = [
            [arrow_column(values) for values in zip(*rows, strict=True)]
            for rows in result.partitions(_BATCH_ROWS)
        ]
    return pa.table([_joined([b[n] for b in batches]) for n in range(len(names))], names=names)


def _joined(parts: list[pa.Array]) -> pa.ChunkedArray:
    """Batches may disagree on a column's type, as when the first holds only whole numbers."""
    kinds = {part.type for part in parts} - {pa.null()}
    kind = kinds.pop() if len(kinds) == 1 else pa.string()
    return pa.chunked_array([part.cast(kind) for part in parts], kind)


def _without_secrets(message: str, url: URL) -> str:
    secrets = [url.password or ""]
    for key, values in url.normalized_query.items():
        if any(word in key.lower() for word in ("pass", "pwd", "secret", "token", "key", "odbc")):
            secrets += values
    for secret in filter(None, secrets):
        for spelling in (secret, quote(secret, safe=""), quote_plus(secret)):
            message = message.replace(spelling, "***")
    return message
