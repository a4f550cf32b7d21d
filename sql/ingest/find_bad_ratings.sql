create or replace temp table bad_rows as
select position, user_id::varchar as user_id, reason, excused
from (
    select
        rowid as position,
        user_id,
        coalesce(
            _core.rating_problem(
                user_id, item_id, value, $scale_low::double, $scale_high::double, $implicit::boolean
            ),
            'the time ' || left(time_text, 40) || ' cannot be read'
        ) as reason,
        -- Empty rows and counts of zero are no sign of a misread file.
        (user_id is null and item_id is null) or ($implicit and value = 0) as excused
    from staged_events
)
where reason is not null
