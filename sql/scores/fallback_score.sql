-- Ranks an item that the model cannot score by its popularity, below the `lowest` that it can.
create macro _core.fallback_score(rating_count, lowest) as
if(lowest is null, rating_count, least(lowest, 0) - 1 / (2 + rating_count))
