create or replace temp table incoming_ratings as
select
    _core.clean_id(user_id) as user_id,
    _core.clean_id(item_id) as item_id,
    rating as value,
    changed_at as happened_at
from changes;

-- A rating can have waited while a load set the scale.
create or replace temp table bad_rows as
select
    incoming.rowid as position,
    incoming.*,
    _core.rating_problem(
        incoming.user_id,
        incoming.item_id,
        incoming.value,
        dataset.scale_low,
        dataset.scale_high,
        dataset.implicit
    ) as reason
from incoming_ratings as incoming, _core.dataset as dataset
where incoming.value is not null and reason is not null;

insert into _core.rejected_rows (file, text, reason, rejected_at, user_id)
select
    'inbox', concat_ws(',', user_id, item_id, value, happened_at), reason,
    _core.utc_now(), user_id
from bad_rows;

delete from incoming_ratings where rowid in (select position from bad_rows);
