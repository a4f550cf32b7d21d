-- Leave one row per user and item: the newest, then the last. Counts add up instead.
create or replace temp table collapsed as
select
    user_id,
    item_id,
    case
        when $add_up then sum(value)
        when $in_order then arg_max_null(value, rowid)
        else arg_max_null(value, (coalesce(happened_at, '-infinity'), rowid))
    end as value,
    if($in_order, arg_max_null(happened_at, rowid), max(happened_at)) as happened_at,
    count(*) - 1 as repeats
from incoming_ratings
where hash(user_id, item_id) in (select hash from repeated)
group by user_id, item_id;

delete from incoming_ratings where hash(user_id, item_id) in (select hash from repeated);

insert into incoming_ratings by name select * exclude (repeats) from collapsed;

select coalesce(sum(repeats), 0)::bigint from collapsed;
