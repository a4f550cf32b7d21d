from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from itertools import groupby

import numpy as np

from recdb.models._ratings import liking
from recdb.models._recency import recent_likes
from recdb.models._time_cut import TimeCut
from recdb.models.ease import Ease
from recdb.shapes import ItemNeighbors, TrainingData, top_lists

_TRIAL_ITEMS = 4000
_HEAT_HALF_LIFE, _RISE_HALF_LIFE = 0.015, 0.05
"""Heat matters only for hits, which show quickly. Rise applies to every item, and takes longer."""

_LEAST_HEAT = 5
"""Recent likes that it takes to be hot, so that on a quiet site one rating sets no trend."""

_LEAST_DATED_SHARE = 0.2
_TASTE_WEIGHT = 0.25
"""What finding a user's likes of any age counts for, beside foreseeing their next ones."""


@dataclass(frozen=True)
class Mix:
    tilt: float = 0.5
    """An item's weights grow by its recent over its all-time share of likes, to this power."""

    trend: float = 0.25
    """The prior of the ten hottest items, as a multiple of a typical user's top scores."""


_MIXES = [Mix(tilt, trend) for tilt in (0, 0.5, 1) for trend in (0, 0.25, 0.5, 1, 1.5)]


class Hybrid(Ease):
    """Recommend by `ease`, tilted toward what is rising now.

    It chooses how far to tilt by hiding its newest ratings and trying to foresee them without
    losing users' tastes, and keeps that mix in the model's details. With no timestamps it is plain
    `ease` (Steck 2019), whose size limits it shares.
    """

    def fit(self, data: TrainingData) -> ItemNeighbors:
        return self.tilted(super().fit(data), data)

    def tilted(self, plain: ItemNeighbors, data: TrainingData) -> ItemNeighbors:
        """The model, from that of `ease` on the same data."""
        if _dated_share(data) < _LEAST_DATED_SHARE:
            return plain
        cut = TimeCut.of(data)
        mix = Mix() if cut is None else self._best_mix(cut)
        details = asdict(mix) | {"trial_users": 0 if cut is None else len(cut.newer.users)}
        return replace(next(_blends(plain, data, [mix])), details=details)

    def _best_mix(self, cut: TimeCut) -> Mix:
        trial = self.model_copy(update={"max_items": min(self.max_items, _TRIAL_ITEMS)})
        blends = _blends(Ease.fit(trial, cut.older), cut.older, _MIXES)
        trials = [(cut.newer.gains(blend), cut.scattered.gains(blend).mean()) for blend in blends]
        gains, tastes = (np.array(part) for part in zip(*trials, strict=True))
        # Both count as a share of the best that any mix reaches.
        gains /= gains.mean(axis=1).max() or 1
        gains += _TASTE_WEIGHT * tastes[:, None] / (tastes.max() or 1)
        leads = gains - gains[_MIXES.index(Mix())]
        # A lead over the usual mix counts only beyond its standard error, so luck seldom wins.
        sure = leads.mean(axis=1) - leads.std(axis=1) / np.sqrt(leads.shape[1])
        return _MIXES[sure.argmax()] if sure.max() > 0 else Mix()


def _dated_share(data: TrainingData) -> float:
    """Of the ratings, those that came after the undated ones, or after a first bulk import."""
    oldest = data.time_range[0]
    later = data.total(lambda part: 0 if part.times is None else np.sum(part.times > oldest))
    return float(later / data.rating_count)


def _blends(
    plain: ItemNeighbors, data: TrainingData, mixes: Iterable[Mix]
) -> Iterator[ItemNeighbors]:
    """The model under each mix. Mixes in a row that differ only in `trend` share their work."""
    users = np.arange(0, len(data.user_counts), len(data.user_counts) // 200 + 1)
    histories = data.of_users(users).ratings
    hot, ever = recent_likes(data, liking(data), _HEAT_HALF_LIFE)
    heat = np.where(ever > 0, hot / max(np.sort(hot)[-10:].mean(), _LEAST_HEAT), np.nan)
    recent, _ = recent_likes(data, liking(data), _RISE_HALF_LIFE)
    expected = ever * recent.sum() / (ever.sum() or 1)
    for tilt, alike in groupby(mixes, key=lambda mix: mix.tilt):
        rise = (((recent + 1) / (expected + 1)) ** tilt).astype(np.float32)
        lists = replace(plain.lists, weights=plain.lists.weights * rise[plain.lists.others])
        # The root keeps short and long histories on one scale beside the prior.
        personal = replace(plain, lists=lists, history_power=0.5)
        scores = top_lists(personal, histories, users, 10)[1]
        typical = np.median(scores[scores > 0]) if (scores > 0).any() else 1
        for mix in alike:
            yield replace(personal, prior=(mix.trend * typical * heat).astype(np.float32))
