select key
from (select unnest(keys) as key, generate_subscripts(keys, 1) as position
    from (select distinct json_keys(object) as keys from objects))
group by key
order by min(position), key
