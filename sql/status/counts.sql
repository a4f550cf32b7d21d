select
    (select coalesce(sum(rating_count), 0)::bigint from _core.item_stats) as ratings,
    (select count(*) from _core.users) as users,
    (select count(*) from _core.items) as items
