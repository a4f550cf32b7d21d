"""The files in `sql/`."""

from functools import cache
from importlib.resources import files


@cache
def sql_text(name: str) -> str:
    """The text of `sql/<name>.sql`."""
    return files("recdb_sql").joinpath(f"{name}.sql").read_text(encoding="utf-8")


def sql_names(folder: str) -> list[str]:
    """The names, as `sql_text` takes them, of the files in `sql/<folder>`."""
    return sorted(
        f"{folder}/{file.name.removesuffix('.sql')}"
        for file in files("recdb_sql").joinpath(folder).iterdir()
        if file.name.endswith(".sql")
    )
