"""What is checked before Spark starts."""

import sys

import pytest

import recdb


def test_one_message_says_what_to_install(db, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "pyspark", None)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    with pytest.raises(recdb.RecdbError, match=r"pip install '\.\[spark\]'.* and Java 17"):
        db.refresh(spark="local[1]")


def test_a_java_home_without_java_is_named(db, monkeypatch, tmp_path):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    with pytest.raises(recdb.RecdbError, match=r"JAVA_HOME is .*, which has none"):
        db.refresh(spark="local[1]")


def test_staging_alone_asks_for_a_master(db, tmp_path):
    with pytest.raises(recdb.RecdbError, match="Add --spark"):
        db.refresh(staging=tmp_path)


@pytest.mark.parametrize(
    ("spark", "staging", "message"),
    [
        ("yarn", None, "needs --staging"),
        ("local[1]", "hdfs:///recdb", "takes a mounted folder"),
        ("local[1]", "no-such-folder", "does not exist"),
        (True, None, "takes a master URL"),
    ],
)
def test_a_wrong_option_is_refused_even_with_no_work_to_do(db, spark, staging, message):
    pytest.importorskip("spark_support")
    with pytest.raises(recdb.RecdbError, match=message):
        db.refresh(spark=spark, staging=staging)
