"""Install the views and macros of `sql/` in a file, so that any DuckDB client can ask it."""

import re
from functools import cache
from graphlib import TopologicalSorter

from recdb import tables
from recdb.errors import RecdbError
from recdb.sql_files import sql_names, sql_text
from recdb.store.session import Session, literal, quoted

_DEFINITION = re.compile(r"^create (?:or replace )?(view|macro|table) ([\w.]+)", re.MULTILINE)
_COMMENT = re.compile(r"--.*")


def uninstall(draft: Session) -> None:
    """Drop all that `install` made: a migration or a widened id would break it silently."""
    for kind, schema, name in draft.rows("store/installed_objects").values:
        draft.execute(f"drop {kind} {schema}.{quoted(name)}")


def install_helpers(draft: Session) -> None:
    """The macros in `sql/macros/`, which read no table and which jobs use too."""
    for name in _in_dependency_order("macros"):
        draft.run(name)


def install(draft: Session) -> None:
    """Everything that answers questions, made from the draft's present tables."""
    uninstall(draft)
    install_helpers(draft)
    for kind, id_type in draft.row("store/id_types").items():
        convert = "integer_id" if id_type == "BIGINT" else "id_text"
        draft.execute(f"create macro _core.as_{kind}(id) as _core.{convert}(id)")

    for name in _in_dependency_order("derived"):
        draft.run(name)
    # Written out, and not read from a table, so that DuckDB can settle it while it plans.
    uses = literal(draft.value("store/tables_used"))
    test = f"contains({uses}, concat('|', part, ':', name, '|'))"
    draft.execute(f"create macro _core.may_use(part, name) as {test}")

    names = _in_dependency_order("views", "scores", "serve")
    public = {name: defined for name in names if "." not in (defined := _defined_name(name))}
    if taken := draft.rows("store/taken_names", names=list(public.values())).column("name"):
        raise RecdbError(
            f"This file has a table, view or macro of your own called {', '.join(taken)}, and"
            " recdb needs that name. Rename yours, or use another file. Nothing was changed."
        )
    for name in names:
        draft.run(name)
    draft.run("store/record_installed", names=list(public.values()))
    _comment(draft, public)


def _comment(draft: Session, public: dict[str, str]) -> None:
    """A file's opening comment describes its view or macro; `recdb.tables` describes columns."""
    statements = []
    for file, name in public.items():
        opening = sql_text(file).partition("\ncreate ")[0]
        description = " ".join(opening.replace("--", "").split())
        kind = "view" if name in tables.metadata.tables else "macro"
        kind += " table" if ") as table" in sql_text(file) else ""
        statements.append(f"comment on {kind} {name} is {literal(description)}")
    for view, name in draft.rows("store/public_columns").values:
        column = tables.metadata.tables[view].columns.get(name)
        description = "From the loaded files." if column is None else str(column.comment)
        statements.append(f"comment on column {view}.{quoted(name)} is {literal(description)}")
    draft.execute(";".join(statements), step="comment")


def _defined_name(file: str) -> str:
    return str(_DEFINITION.findall(sql_text(file))[0][1])


@cache
def _in_dependency_order(*folders: str) -> list[str]:
    """A macro must exist before another names it."""
    file_of = {_defined_name(file): file for folder in folders for file in sql_names(folder)}
    needs = {
        file: [
            file_of[mention]
            for mention in re.findall(r"_core\.\w+|\w+(?=\()", _COMMENT.sub("", sql_text(file)))
            if mention in file_of and mention != name
        ]
        for name, file in file_of.items()
    }
    return list(TopologicalSorter(needs).static_order())
