"""The text of the files in `sql/`."""

from functools import cache
from importlib.resources import files


@cache
def sql_text(name: str) -> str:
    """The text of `sql/<name>.sql`."""
    return files("recdb_sql").joinpath(f"{name}.sql").read_text(encoding="utf-8")
