select
    typeof((select user_id from _core.users limit 1)) as user_id,
    typeof((select item_id from _core.items limit 1)) as item_id
