"""What the tests of `load` share."""

import duckdb

import recdb

HEADER = "user_id,item_id,rating,timestamp\n"


def database(folder):
    return recdb.connect(folder / "test.duckdb")


def write(folder, name, content):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def rows(db, query):
    """Plain values, as any DuckDB client sees them."""
    with duckdb.connect() as client:
        client.execute(f"attach '{db.path}' as db (read_only); use db")
        return client.execute(query).fetchall()


def ratings(db):
    return rows(db, "select user_id, item_id, rating from ratings order by all")


def rejected(db):
    return rows(db, "select line, text, reason from rejected_rows order by file, line")
