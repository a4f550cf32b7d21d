"""Say which model is best, and only as far as the paired intervals show it."""

from collections.abc import Mapping, Sequence

from recdb.jobs.evaluate.estimates import Estimate
from recdb.jobs.evaluate.method import ERRORS

BASELINES = ("popular", "trending")

# With fewer users, the bootstrap's intervals are too narrow to be trusted.
_LEAST_USERS = 20


def standing(one: Estimate, other: Estimate, metric: str) -> int:
    """1 if `one` is better, -1 if it is worse, and 0 if the test cannot tell."""
    difference = one - other
    low, high = difference.interval
    if low is None or high is None or low <= 0 <= high or difference.users < _LEAST_USERS:
        return 0
    return 1 if (low > 0) != (metric in ERRORS) else -1


def best_first(estimates: Mapping[str, Estimate], metric: str) -> list[str]:
    return sorted(estimates, key=lambda name: estimates[name].value, reverse=metric not in ERRORS)


def verdict(estimates: Mapping[str, Estimate], metric: str, label: str) -> list[str]:
    """The lines on one metric."""
    topic = f"{'Rating estimates' if metric in ERRORS else 'Lists'}, by {label}"
    leader, *others = best_first(estimates, metric)
    if not others:
        return [f"{topic}: only {leader} was measured, at {estimates[leader].value:.4f}."]
    if (users := estimates[leader].users) < _LEAST_USERS:
        return [f"{topic}: cannot tell. That takes {_LEAST_USERS} test users, not {users}."]

    close = [name for name in others if standing(estimates[leader], estimates[name], metric) < 1]
    if close:
        outcome = f"{leader} leads, but the test cannot tell it from {_listed(close, 'or')}"
    else:
        margin = estimates[leader] - estimates[others[0]]
        low, high = sorted(abs(end or 0) for end in margin.interval)
        outcome = (
            f"{leader} is best, ahead of {others[0]} by {abs(margin.value):.4f}"
            f" ({low:.4f} to {high:.4f})"
        )
    beside = (_beside(name, estimates, metric) for name in BASELINES if name in estimates)
    return [f"{topic}: {outcome}.", *beside]


def _beside(baseline: str, estimates: Mapping[str, Estimate], metric: str) -> str:
    groups: dict[int, list[str]] = {1: [], 0: [], -1: []}
    for name in best_first(estimates, metric):
        if name != baseline:
            groups[standing(estimates[name], estimates[baseline], metric)].append(name)
    words = {1: "better", 0: "cannot tell", -1: "worse"}
    parts = [f"{words[side]}: {', '.join(names)}" for side, names in groups.items() if names]
    return f"Beside {baseline}, {'; '.join(parts)}."


def _listed(names: Sequence[str], conjunction: str) -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
