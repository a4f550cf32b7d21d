"""The targets of the accuracy benchmark hold with default settings."""

import pytest

from benchmarks.accuracy.cases import CASES, loaded

SLOW = {"ml-1m": pytest.mark.slow, "lastfm-2k": pytest.mark.slow}


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("accuracy")


@pytest.mark.parametrize(
    "case",
    [pytest.param(case, id=name, marks=SLOW.get(case.data, ())) for name, case in CASES.items()],
)
def test_the_targets_hold(case, public_data, scratch):
    with loaded(case.data, public_data, scratch) as db:
        found = case.measure(db, public_data, {})
    targeted = [row for row in found.itertuples() if row.target]
    assert len(targeted) == sum(map(len, case.targets.values()))
    assert [row for row in targeted if not row.target.holds(row.value)] == []
    if not targeted:
        values = found.set_index("model").value
        assert (values[list(case.others)] > 2 * values["popular"]).all()


@pytest.mark.parametrize(
    ("name", "users", "items"),
    [("ml-small-dense", 401, 99), pytest.param("ml-1m-anelli", 5949, 2810, marks=pytest.mark.slow)],
)
def test_the_filters_leave_the_known_users_and_items(name, users, items, public_data, scratch):
    case = CASES[name]
    method = {key: value for key, value in case.method.items() if key != "folds"}
    with loaded(case.data, public_data, scratch) as db:
        counts = db.evaluate("popular", metrics="rmse", **method | {"split": "per_user"}).attrs[
            "counts"
        ]
    assert (counts["training_users"], counts["training_items"]) == (users, items)
