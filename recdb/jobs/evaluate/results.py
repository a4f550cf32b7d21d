"""What an evaluation found, as a frame and as text."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from recdb.jobs.evaluate.estimates import Estimate
from recdb.jobs.evaluate.method import ERRORS, HITS, REACH, Method
from recdb.jobs.evaluate.verdict import BASELINES, best_first, verdict
from recdb.store.session import Rows
from recdb.wording import counted

if TYPE_CHECKING:
    from pandas import DataFrame

Row = tuple[str | None, str, float | None, float | None, float | None]

COLUMNS = ("model", "metric", "value", "low", "high")
_ASIDES = ("cold_ndcg", "fallback")
_NOTABLE_FALLBACK = 0.05


@dataclass(frozen=True)
class Evaluation:
    method: Method
    test_part: str
    relevant: float
    estimates: dict[str, dict[str, Estimate]]
    """By model, then by metric."""

    fold_counts: list[dict[str, int]]
    skipped: dict[str, str]
    """Why a model has no figures."""

    notes: list[str]

    def of(self, metric: str) -> dict[str, Estimate]:
        return {name: found[metric] for name, found in self.estimates.items() if metric in found}

    @property
    def counts(self) -> dict[str, int]:
        """Added up over the folds."""
        return {name: sum(fold[name] for fold in self.fold_counts) for name in self.fold_counts[0]}

    @property
    def verdict(self) -> str:
        """By the first metric of lists and the first of ratings that were asked for."""
        deciding = [metric for kind in (HITS, ERRORS) for metric in self._measured(kind)[:1]]
        lines = (verdict(self.of(each), each, self.method.label(each)) for each in deciding)
        return "\n".join(line for part in lines for line in part) or (
            "There is no figure of accuracy, so the test cannot tell which model is best."
        )

    def frame(self, details: bool = False) -> "DataFrame":
        rows = [*self._main_rows(), *(self._detail_rows() if details else ())]
        frame = Rows(COLUMNS, list(rows)).frame().astype(dict.fromkeys(COLUMNS[2:], float))
        # Only plain values: pandas copies these at every step, and writes them to Parquet as JSON.
        frame.attrs = {
            "evaluation": str(self),
            "verdict": self.verdict,
            "method": "\n".join(self._setting()),
            "counts": self.counts,
            "skipped": self.skipped,
        }
        return frame

    def __str__(self) -> str:
        lists = self._measured(HITS), self._measured(REACH)
        if "cold_ndcg" in self._asides():
            lists[1].append("cold_ndcg")
        tables = [*map(self._table, lists), self._table(self._measured(ERRORS)), self._by_fold()]
        return "\n\n".join(filter(None, ["\n".join(self._setting()), *tables, self.verdict]))

    def _measured(self, kind: Sequence[str]) -> list[str]:
        return [metric for metric in self.method.metrics if metric in kind and self.of(metric)]

    def _asides(self) -> list[str]:
        return [metric for metric in _ASIDES if self.of(metric)]

    def _main_rows(self) -> Iterator[Row]:
        for name, found in self.estimates.items():
            for metric in filter(found.__contains__, self.method.metrics):
                yield name, self.method.label(metric), found[metric].value, *found[metric].interval

    def _detail_rows(self) -> Iterator[Row]:
        for metric in (*self.method.metrics, *self._asides()):
            label, estimates = self.method.label(metric), self.of(metric)
            for name, estimate in estimates.items():
                if metric in _ASIDES:
                    yield name, label, estimate.value, *estimate.interval
                if estimate.deviation is not None:
                    yield name, f"{label} deviation", estimate.deviation, None, None
                    for number, value in estimate.folds.items():
                        yield name, f"{label} fold {number}", value, None, None
                for baseline in BASELINES:
                    if metric in HITS and baseline in estimates and baseline != name:
                        lead = estimate - estimates[baseline]
                        yield name, f"{label} minus {baseline}", lead.value, *lead.interval
        for name, amount in self.counts.items():
            yield None, name, amount, None, None

    def _setting(self) -> Iterator[str]:
        """How the figures came about, and whom they leave out."""
        counts, folds = self.counts, len(self.fold_counts)
        yield (
            f"Tested on {self.test_part}: {counts['test_ratings']:,} hidden, with"
            f" {counts['training_ratings'] // folds:,} to train on{' each time' * (folds > 1)}."
        )
        yield from self.notes
        if self.method.max_users:
            yield f"Only a random {self.method.max_users:,} users at most were tested."
        summed = ", added up over the folds" * (folds > 1)
        yield (
            f"Cold, with no training rating{summed}: {counts['cold_users']:,} of"
            f" {counted(counts['test_users'], 'test users')}"
            f" ({counted(counts['cold_user_ratings'], 'ratings')}), and"
            f" {counted(counts['cold_items'], 'items')}"
            f" ({counted(counts['cold_item_ratings'], 'ratings')})."
        )
        if self.method.wants(*HITS, *REACH):
            yield self._judged()
        for name, share in self.of("fallback").items():
            if share.value >= _NOTABLE_FALLBACK:
                yield f"{name} leaves {share.value:.0%} of its lists to the fallback."
        for name, problem in self.skipped.items():
            yield f"{name} was not measured. {problem}"

    def _judged(self) -> str:
        judged = counted(self.counts["judged_users"], "lists")
        who = "users" if self.method.include_cold else "returning users"
        what = f"of {self.relevant:g} or more" if math.isfinite(self.relevant) else "of any value"
        line = f"Judged {judged}, of the {who} with a hidden rating {what}."
        if self.of("cold_ndcg"):
            line += " Cold users' lists are measured apart; --include-cold counts them in."
        return line

    def _table(self, metrics: list[str]) -> str:
        """The first metric orders the models, and shows its interval if it is one of accuracy."""
        if not metrics:
            return ""
        first = self.of(metrics[0])
        order = metrics[0] if metrics[0] in ERRORS else [*self._measured(HITS), *metrics][0]
        rows = [["model", *map(self.method.label, metrics)]]
        for name in best_first(self.of(order), order):
            found = self.estimates[name]
            rows.append([name, *(f"{found[m].value:.4f}" if m in found else "" for m in metrics)])
        if metrics[0] in HITS + ERRORS:
            rows[0].insert(2, "95% interval")
            for row in rows[1:]:
                low, high = first[row[0]].interval
                row.insert(2, "" if low is None or high is None else f"{low:.4f} to {high:.4f}")
        return aligned(rows)

    def _by_fold(self) -> str:
        numbers = range(1, len(self.fold_counts) + 1)
        if len(numbers) == 1:
            return ""
        rows = [["model", "metric", *(f"fold {n}" for n in numbers), "mean", "deviation"]]
        for metric in self._measured(ERRORS) + self._measured(HITS)[:1]:
            for name in best_first(estimates := self.of(metric), metric):
                found = estimates[name]
                values = [*map(found.folds.get, numbers), found.value, found.deviation]
                cells = ("" if value is None else f"{value:.4f}" for value in values)
                rows.append([name, self.method.label(metric), *cells])
        return aligned(rows)


def aligned(rows: list[list[str]]) -> str:
    """A table under its headings, with names to the left and the rest to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    ruled = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in ruled
    )
