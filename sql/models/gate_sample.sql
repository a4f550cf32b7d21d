-- The same users from run to run, and the most rated items.
select
    array(select user_key from _core.user_stats order by hash(user_key) limit $users) as user_keys,
    array(
        select item_key
        from _core.items
        left join _core.item_stats using (item_key)
        order by rating_count desc nulls last, item_key
        limit $items
    ) as item_keys
