create or replace temp table bad_rows as
select
    rowid as position,
    user_id::varchar as user_id,
    coalesce(
        case when user_id is not null then _core.id_problem('user', user_id::varchar) end,
        _core.id_problem('item', item_id::varchar),
        case when value is null then 'the tag is empty' end,
        'the time ' || left(time_text, 40) || ' cannot be read'
    ) as reason,
    user_id is null and item_id is null as excused
from staged_events
where reason is not null
