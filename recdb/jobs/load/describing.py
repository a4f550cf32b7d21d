"""Derive the columns and features of items and users from the stored facts."""

from recdb.formats.films import LIST_FIELDS
from recdb.store.session import Session, literal, quoted

_READ_AS = {
    "text": "{}",
    "integer": "_core.plain_integer(_core.clean_id({}))",
    "number": "nullif(_core.parse_number({}), 'nan')",
    "boolean": "try_cast({} as boolean)",
    "number with commas": r"try_cast(regexp_replace({}, '[,\pZ]', '', 'g') as double)",
    "number with points": "try_cast(translate({}, ',. ' || chr(160) || chr(8239), '.') as double)",
    "day first": "_core.parse_time({}, true)",
    "month first": "_core.parse_time({}, false)",
    "day first date": "_core.parse_time({}, true)::date",
    "month first date": "_core.parse_time({}, false)::date",
}


def describe_items(draft: Session) -> None:
    draft.run("ingest/describe_items")
    kinds, addresses = _field_kinds(draft)
    texts = [name for name, kind in kinds.items() if kind in ("text", "list")]
    draft.run("ingest/write_features", fields=[name for name in texts if name not in addresses])
    kinds.pop("genres", None)
    _write_details(draft, "item", kinds)


def describe_users(draft: Session) -> None:
    draft.run("ingest/describe_users")
    _write_details(draft, "user", _field_kinds(draft)[0])


def _field_kinds(draft: Session) -> tuple[dict[str, str], set[str]]:
    fields = draft.rows("ingest/field_types", list_fields=list(LIST_FIELDS)).values
    kinds = {name: _date_kind(draft, name) if kind == "dated" else kind for name, kind, _ in fields}
    return kinds, {name for name, _, addresses in fields if addresses}


def _date_kind(draft: Session, field: str) -> str:
    day_first, whole_days = draft.row("ingest/date_kind", field=field).values()
    if day_first is None:
        return "text"
    return ("day first" if day_first else "month first") + (" date" if whole_days else "")


def _write_details(draft: Session, subject: str, kinds: dict[str, str]) -> None:
    """The columns are the files' own, so this statement cannot be a file."""
    gathered, typed = ["key"], [f"key::integer as {subject}_key"]
    for number, (name, kind) in enumerate(kinds.items()):
        gather = "list(value order by position)" if kind == "list" else "min(value)"
        gathered.append(f"{gather} filter (field = {literal(name)}) as c{number}")
        typed.append(f"{_READ_AS.get(kind, '{}').format(f'c{number}')} as {quoted(name)}")
    draft.execute(
        f"create or replace table _core.{subject}_details as select {', '.join(typed)}"
        f" from (select {', '.join(gathered)} from described group by key) as gathered"
        " order by gathered.key; drop table described",
        step="describe",
    )
