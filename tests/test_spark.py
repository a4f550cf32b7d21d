"""Spark publishes what the local engine does. One cluster of two executors serves these tests."""

import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from spark_support import CLUSTER, assert_same, engines, executors, wait_for
from support import planted, with_text_ids

import recdb

pytestmark = pytest.mark.slow

NEIGHBOR_MODELS = {
    "pearson": ("item_knn", {"similarity": "pearson", "neighbors": 0, "min_co_ratings": 20}),
    "adjusted": ("item_knn", {"similarity": "adjusted_cosine"}),
    "jaccard": ("user_knn", {"similarity": "jaccard", "neighbors": 10, "shrinkage": 0}),
    "lift": ("also_rated", {"measure": "lift"}),
    "user_knn": ("user_knn", {}),
    "ease": ("ease", {"max_items": 1000}),
}


@pytest.fixture(scope="module")
def spark():
    from pyspark.sql import SparkSession

    settings = {
        "spark.ui.enabled": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.showConsoleProgress": "false",
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        with SparkSession.builder.master(CLUSTER).config(map=settings).getOrCreate() as session:
            yield session


@pytest.fixture(scope="module")
def staging(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shared") / "odd [name] 100%"
    folder.mkdir()
    return folder


def twin(db, name):
    return recdb.connect(shutil.copy(db.path, db.path.with_name(f"{name}.duckdb")))


@pytest.fixture(scope="module")
def both(spark, staging, public_data, tmp_path_factory):
    """ml-100k refreshed here and on Spark, after a change that leaves every table stale."""
    with recdb.connect(tmp_path_factory.mktemp("both") / "local.duckdb") as local:
        local.load(public_data / "ml-100k")
        for name, (algorithm, settings) in NEIGHBOR_MODELS.items():
            local.train(algorithm, name, **settings)
        with twin(local, "spread") as spread:
            for db in (local, spread):
                db.rate(1, 300, 5)
            assert local.refresh().ok
            yield spread, local, spread.refresh(spark=spark, staging=staging)


@pytest.mark.parametrize("relation", ["item_stats", "user_stats", "co_ratings"])
def test_summaries_equal_the_local_ones(both, relation):
    assert_same(*both[:2], relation)


@pytest.mark.parametrize("model", ["item_knn", "also_rated", "hybrid", "content", *NEIGHBOR_MODELS])
def test_similarities_equal_the_local_ones(both, model):
    relation = "user_similarity" if model in ("user_knn", "jaccard") else "item_similarity"
    assert_same(*both[:2], relation, model)


def test_answers_equal_the_local_ones(both):
    spread, local, _ = both
    assert_same(spread, local, "recommendations", tolerance=1e-6)
    for model in ("popular", "top_rated", "trending", "svd", "user_knn"):
        pd.testing.assert_frame_equal(*(db.recommend(7, model=model) for db in (spread, local)))
    found, expected = (db.predict(7, 1, model="item_knn") for db in (spread, local))
    assert found == pytest.approx(expected)


def test_the_run_log_says_where_each_step_ran(both):
    spread, _, run = both
    logged = spread.sql(
        f"select unnest(steps, max_depth := 2) from runs where run_id = '{run.run_id}'"
    )
    assert dict(zip(logged.step, logged.engine, strict=True)) == engines(run)
    here = {step for step, engine in engines(run).items() if engine != "spark"}
    assert here == {"waiting ratings", "svd", "content", "popular"}
    assert "Fitted locally: it has no distributed form" in str(run)


def test_the_callers_session_and_folder_are_left_as_they_were(both, spark, staging):
    assert spark.catalog.listTables() == []
    assert spark.range(3).count() == 3
    assert list(staging.iterdir()) == []


def test_a_master_is_refused_beside_a_running_session(spark, db):
    with pytest.raises(recdb.RecdbError, match="has a Spark session already"):
        db.refresh(spark="local[1]")


@pytest.fixture(scope="module")
def factorized(spark, staging, public_data, tmp_path_factory):
    with recdb.connect(tmp_path_factory.mktemp("u1") / "local.duckdb") as local:
        local.load(ratings=read_split(public_data, "u1.base"))
        local.train("popular")
        with twin(local, "spread") as spread:
            for algorithm in ("als", "ials"):
                local.train(algorithm)
                run = spread.train(algorithm, spark=spark, staging=staging)
                assert engines(run)[algorithm] == "spark"
            assert spark.sparkContext.getCheckpointDir() is None
            yield spread, local


def read_split(public_data, name):
    names = ["user_id", "item_id", "rating", "timestamp"]
    return pd.read_csv(public_data / "ml-100k" / name, sep="\t", names=names)


def rmse(db, path):
    error = "predict(column0, column1, model := 'als') - column2"
    return db.sql(f"select sqrt(avg(({error}) ** 2)) from read_csv('{path}', header = 0)").iat[0, 0]


def ndcg(db, hidden):
    liked = hidden[hidden.rating >= 4]
    hits = db.recommend_many(n=10, model="ials").merge(liked, on=["user_id", "item_id"])
    gains = (1 / np.log2(hits["rank"] + 1)).groupby(hits.user_id).sum()
    ideal = np.cumsum(1 / np.log2(np.arange(10) + 2))
    best = liked.groupby("user_id").size().map(lambda count: ideal[min(count, 10) - 1])
    return (gains / best).fillna(0).mean()


def test_als_estimates_as_well_as_the_local_one(factorized, public_data):
    spread, local = (rmse(db, public_data / "ml-100k" / "u1.test") for db in factorized)
    print(f"RMSE on Spark {spread:.4f}, here {local:.4f}")
    assert spread <= 1.02 * local


def test_ials_ranks_as_well_as_the_local_one(factorized, public_data):
    spread, local = (ndcg(db, read_split(public_data, "u1.test")) for db in factorized)
    print(f"nDCG@10 on Spark {spread:.4f}, here {local:.4f}")
    assert spread >= 0.98 * local


def killing_an_executor(job, staging, moment):
    """Run `job`, and kill an executor once a file like `moment` is staged."""
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(job)
        wait_for(staging, moment)
        executors(os.getpid())[0].kill()
        assert not running.done()
        return running.result()


def test_killing_an_executor_changes_no_similarity(both, spark, staging):
    with twin(both[1], "similar") as db:
        killing_an_executor(
            lambda: db.train("user_knn", spark=spark, staging=staging), staging, "*/*-offers-*"
        )
        assert_same(db, both[1], "user_similarity", "user_knn")


def test_killing_an_executor_changes_no_factor(factorized, spark, staging):
    with twin(factorized[0], "factors") as db:
        killing_an_executor(
            lambda: db.train("als", spark=spark, staging=staging),
            staging,
            "*/*-checkpoints/*/rdd-*",
        )
        query = "select user_id, predict(user_id, 50, model := 'als') from users order by 1"
        pd.testing.assert_frame_equal(db.sql(query), factorized[0].sql(query), atol=1e-4)


@pytest.mark.parametrize("default", ["user_knn", "svd"])
def test_lists_from_models_that_hold_users_equal_the_local_ones(db, spark, default):
    db.train(default)
    db.set_default(default)
    with twin(db, "spread") as spread:
        assert engines(spread.train(default, spark=spark))["stored lists"] == "spark"
        assert_same(spread, db, "recommendations", tolerance=1e-6)


def test_plays_with_text_ids_and_no_times(spark, tmp_path):
    ratings, items = with_text_ids(*planted())
    plays = ratings.drop(columns="timestamp").assign(rating=ratings.rating**2)
    with recdb.connect(tmp_path / "local.duckdb") as local:
        local.load(ratings=plays.sample(frac=1, random_state=0), items=items, implicit=True)
        with twin(local, "spread") as spread:
            runs = local.refresh(), spread.refresh(spark=spark)
            here, there = ({step.step: step.status for step in run.steps} for run in runs)
            assert here == there
            assert there["trending"] == there["top_rated"] == "skipped"
            assert_same(spread, local, "item_similarity", tolerance=1e-5)
            assert_same(spread, local, "recommendations", tolerance=1e-5)


@pytest.mark.parametrize("model", ["item_knn", "user_knn"])
def test_the_gate_refuses_on_spark_what_it_refuses_here(both, spark, public_data, model):
    ratings = read_split(public_data, "u.data")
    shuffled = ratings.rating.sample(frac=1, random_state=0).to_numpy()
    with twin(both[1], f"gated-{model}") as db:
        db.load(ratings=ratings.assign(rating=6 - shuffled, timestamp=1_200_000_000))
        refusals = []
        for engine in (None, spark):
            with pytest.raises(recdb.RecdbError, match="Its scores correlate") as refusal:
                db.train(model, spark=engine)
            refusals.append(str(refusal.value))
        assert refusals[0] == refusals[1]
