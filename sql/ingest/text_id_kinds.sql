-- The kinds of id that are stored as integers, and are about to get one that is not.
select distinct subject
from arriving_ids
where _core.plain_integer(id) is null
    and 'BIGINT' = case subject
        when 'user' then typeof((select user_id from _core.users limit 1))
        else typeof((select item_id from _core.items limit 1))
    end
