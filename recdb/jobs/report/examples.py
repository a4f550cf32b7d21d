"""Example recommendations, for made-up visitors.

A real user's reasons would name what they rated, on a page that `forget` cannot reach.
"""

from dataclasses import dataclass

from recdb.jobs.report.drawing import one_line
from recdb.jobs.report.source import Record, Source
from recdb.questions.arguments import filter_parameters
from recdb.questions.reasons import short_reason
from recdb.questions.subject import Subject

_VISITORS, _LIKES, _SUGGESTIONS = 3, 3, 4
_TOO_ALIKE = 30


@dataclass(frozen=True)
class Suggestion:
    title: str
    reason: str


@dataclass(frozen=True)
class Example:
    likes: list[str]
    suggestions: list[Suggestion]
    models: list[str]


def examples(source: Source) -> list[Example]:
    questions = {row["question"] for row in source.records("answerable")}
    if "recommend" not in questions:
        return []
    found = (_example(source, likes) for likes in _tastes(source, "similar_items" in questions))
    return [example for example in found if example.suggestions]


def _tastes(source: Source, has_similar_items: bool) -> list[list[Record]]:
    """Popular items that are unlike each other, each with its closest neighbours."""
    filters = filter_parameters(source.snapshot, {})
    tastes: list[list[Record]] = []
    taken: set[str] = set()
    for seed in source.records("example_seeds"):
        if seed["item_id"] in taken or len(tastes) == _VISITORS:
            continue
        alike = []
        if has_similar_items:
            n = min(_TOO_ALIKE, source.overview.rated_items // _VISITORS)
            alike = source.snapshot.rows(
                "ask/similar_items", item=seed["item_id"], n=n, model=None, **filters
            ).dicts()
        tastes.append([seed, *(item for item in alike if str(item["item_id"]) not in taken)])
        taken |= {str(item["item_id"]) for item in tastes[-1]}
    return [taste[:_LIKES] for taste in tastes]


def _example(source: Source, likes: list[Record]) -> Example:
    visitor = Subject.visitor(source.snapshot, [item["item_id"] for item in likes])
    filters = filter_parameters(source.snapshot, {})
    items = visitor.ask("recommend", n=_SUGGESTIONS, model=None, **filters).dicts()
    return Example(
        [_title(item) for item in likes],
        [Suggestion(_title(item), _reason(visitor, item)) for item in items],
        list(dict.fromkeys(item["source"] for item in items)),
    )


def _reason(visitor: Subject, item: Record) -> str:
    parts = visitor.ask("explain_score", item=str(item["item_id"]), model=None)
    return one_line(short_reason(parts), 200)


def _title(item: Record) -> str:
    return one_line(item["title"] or f"Item {item['item_id']}", 90)
