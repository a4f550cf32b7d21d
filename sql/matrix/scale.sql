-- Until a load stores a scale, the usual one is stretched to hold whatever ratings there are.
with unscaled as (
    select least(min(rating), 1) as low, greatest(max(rating), 5) as high
    from _core.ratings
    semi join (from _core.dataset where scale_low is null) on true
)

select implicit, coalesce(scale_low, low) as low, coalesce(scale_high, high) as high
from _core.dataset, unscaled
