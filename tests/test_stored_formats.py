"""A database stored by any released recdb opens, whole, in this one."""

import gzip
import json

import pytest
from make_format_sample import FOLDER, NAME, answers, relations
from support import sql_client

import recdb
from recdb.store.format_version import known_formats


def unpacked(revision, folder):
    for packed in (FOLDER / revision).iterdir():
        (folder / packed.stem).write_bytes(gzip.decompress(packed.read_bytes()))
    return recdb.connect(folder / NAME), json.loads((folder / "held.json").read_text())


def as_texts(rows, columns):
    """Later formats may add columns."""
    return sorted(json.dumps([row[name] for name in columns]) for row in rows)


def assert_answers_as_held(db, held):
    found = answers(db)
    for question, rows in held["answers"].items():
        for row, expected in zip(found[question], rows, strict=True):
            assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("revision", known_formats())
def test_every_row_survives_a_migration(revision, tmp_path):
    db, held = unpacked(revision, tmp_path)
    # Waiting ratings would change the rows.
    db.path.with_name(f"{NAME}.inbox").unlink()
    db.migrate()
    found = relations(db)
    found["runs"] = [run for run in found["runs"] if run["job"] != "migrate"]
    for name, rows in held["relations"].items():
        assert as_texts(found[name], rows[0]) == as_texts(rows, rows[0]), name


@pytest.mark.parametrize("revision", known_formats())
def test_it_answers_as_before_and_work_goes_on(revision, tmp_path):
    db, held = unpacked(revision, tmp_path)
    db.migrate()
    assert_answers_as_held(db, held)
    assert db.sql_rows("select rating from ratings where item_id = 61").values == [(4,)]
    db.rollback("item_knn")
    db.rollback("svd", release=True)
    assert db.refresh().ok
    assert "also_rated" not in set(db.models().model_name)


def test_the_present_format_is_read_as_it_is(tmp_path):
    """If this fails, the code asks something new of a file, and needs a new revision."""
    db, held = unpacked(known_formats()[-1], tmp_path)
    assert relations(db) == held["relations"]
    assert_answers_as_held(db, held)


def test_the_present_format_is_what_the_migrations_make(tmp_path):
    old, _ = unpacked(known_formats()[-1], tmp_path)
    new = recdb.connect(tmp_path / "new.duckdb")
    new.load(
        ratings=old.sql("from ratings"),
        items=old.sql("select item_id, title, runtime from items"),
        users=old.sql("from users"),
    )
    layout = """
        select table_name, column_name, data_type, is_nullable from duckdb_columns()
        where schema_name = '_core' order by all
    """
    with sql_client(old) as stored, sql_client(new) as made:
        assert made.execute(layout).fetchall() == stored.execute(layout).fetchall()
