"""How to evaluate: which ratings take part, which are hidden, and what is measured."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, Self, TypedDict, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from recdb.errors import RecdbError, unknown
from recdb.jobs.load import Input

Split = Literal["time", "kfold", "last", "per_user", "random"]

ERRORS = ("rmse", "mae")
HITS = ("ndcg", "precision", "recall", "map", "mrr", "hit_rate")
REACH = ("coverage", "novelty", "diversity")
METRICS = HITS + REACH + ERRORS

_SPLITS_OF_OPTION = {
    "folds": ("kfold",),
    "last": ("last",),
    "test_share": ("time", "per_user", "random"),
}


class MethodOptions(TypedDict, total=False):
    """The keywords that `evaluate` and `tune` share. None stands for the default."""

    split: str | None
    folds: int | None
    last: int | None
    test_share: float | None
    train: "Input | None"
    test: "Input | None"
    min_user_ratings: int | None
    min_item_ratings: int | None
    repeat_filters: bool
    binarize: bool
    k: int | None
    relevant: float | None
    include_cold: bool
    max_users: int | None
    seed: int | None


class Method(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    split: Split | None = None
    folds: int = Field(default=5, ge=2, le=100)
    last: int = Field(default=1, ge=1, lt=2**31)
    test_share: float = Field(default=0.2, gt=0, lt=1)
    train: Any = None
    test: Any = None
    min_user_ratings: int = Field(default=0, ge=0, lt=2**31)
    min_item_ratings: int = Field(default=0, ge=0, lt=2**31)
    repeat_filters: bool = False
    binarize: bool = False
    k: int = Field(default=10, ge=1, le=100_000)
    relevant: float | None = None
    include_cold: bool = False
    max_users: int | None = Field(default=None, ge=1, lt=2**31)
    seed: int = Field(default=0, ge=0, lt=2**32)
    metrics: tuple[str, ...] = METRICS

    @classmethod
    def of(cls, options: Mapping[str, Any], metrics: str | Iterable[str] | None = None) -> Self:
        for name in options.keys() - MethodOptions.__annotations__.keys():
            raise unknown("option", name, MethodOptions.__annotations__)
        given = {name: value for name, value in options.items() if value is not None}
        if "train" in given and "test" not in given:
            raise RecdbError("--train needs --test, the ratings to measure on.")
        _settle_split(given)
        _settle_metrics(given, metrics.split(",") if isinstance(metrics, str) else metrics)
        try:
            return cls(**given)
        except ValidationError as error:
            problem = error.errors()[0]
            raise RecdbError(
                f"Bad {problem['loc'][0]} {problem['input']!r}: {problem['msg']}."
            ) from None

    def wants(self, *metrics: str) -> bool:
        return not set(metrics).isdisjoint(self.metrics)

    def label(self, metric: str) -> str:
        return metric if metric in ERRORS else f"{metric}@{self.k}"


def _settle_split(given: dict[str, Any]) -> None:
    """`folds` and `last` choose their split, and no option is left without effect."""
    if "split" in given:
        spellings = {name.replace("_", ""): name for name in get_args(Split)}
        typed = str(given["split"]).lower().replace("-", "").replace("_", "")
        if typed not in spellings:
            raise unknown("split", given["split"], get_args(Split))
        given["split"] = spellings[typed]
    for option, splits in _SPLITS_OF_OPTION.items():
        if option in given and len(splits) == 1:
            given.setdefault("split", splits[0])
        if option in given and given.get("split", splits[0]) not in splits:
            raise RecdbError(
                f"--{option.replace('_', '-')} does not go with the split {given['split']}."
            )


def _settle_metrics(given: dict[str, Any], metrics: Iterable[str] | None) -> None:
    """A metric may be named as results name it, with its k."""
    names = []
    for metric in metrics or ():
        name, _, length = str(metric).strip().lower().replace("-", "_").partition("@")
        if name not in METRICS or not (length.isdecimal() or not length):
            raise unknown("metric", metric, METRICS)
        if length and given.setdefault("k", int(length)) != int(length):
            raise RecdbError(f"{metric} does not go with k = {given['k']}: lists have one length.")
        names.append(name)
    given["metrics"] = tuple(dict.fromkeys(names)) or METRICS
