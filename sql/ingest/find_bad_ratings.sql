create or replace temp table bad_rows as
with bad_values as (
    select value
    from (select distinct value from staged_events)
    where _core.rating_problem(
        'user', 'item', value, $scale_low::double, $scale_high::double, $implicit::boolean
    ) is not null
),

-- Judging every row would take longer than reading it. An integer id can only be missing.
suspects as materialized (
    select rowid as position, *
    from staged_events
    where user_id is null or item_id is null or value is null or time_text is not null
        or value in (from bad_values)
        or (
            typeof(user_id) = 'VARCHAR'
            and _core.rating_problem(user_id, item_id, 1, null, null, false) is not null
        )
)

select
    position,
    user_id::varchar as user_id,
    coalesce(
        _core.rating_problem(
            user_id, item_id, value, $scale_low::double, $scale_high::double, $implicit::boolean
        ),
        'the time ' || left(time_text, 40) || ' cannot be read'
    ) as reason,
    -- Empty rows and counts of zero are no sign of a misread file.
    (user_id is null and item_id is null) or ($implicit and value = 0) as excused
from suspects
