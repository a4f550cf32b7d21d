-- The integer in a cell, for the fast way in, which gives up at the first id that is anything else.
create or replace macro _core.only_integer(cell) as
case
    when cell is null or try_cast(cell as bigint)::varchar = cell then try_cast(cell as bigint)
    else error('recdb: not an integer id')
end
