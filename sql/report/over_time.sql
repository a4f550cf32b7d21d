-- One row per $unit of time that has ratings.
with starts as (
    select date_trunc($unit::varchar, rated_at)::timestamp as start, count(*) as amount
    from _core.ratings
    where rated_at is not null
    group by start
)

select start, epoch_ms(start + ('1 ' || $unit)::interval) - epoch_ms(start) as milliseconds, amount
from starts
order by start
