-- An id given as any type, as it would stand in a BIGINT column; null if it could not.
-- 42, 42.0 and '42' are all 42, while '042' and 41.6 are not.
create or replace macro _core.integer_id(id) as
case
    when try_cast(id as bigint)::varchar = id::varchar
        or (typeof(id) != 'VARCHAR' and try_cast(id as double) % 1 = 0)
        then try_cast(id as bigint)
end
