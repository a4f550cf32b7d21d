-- The count in a cell, where 1,234 and 1 234 are thousands. An empty cell counts once.
create or replace macro _core.parse_count(cell) as
coalesce(
    try_cast(cell as double),
    case
        when regexp_full_match(trim(cell), '[1-9]\d{0,2}([,\pZ]\d{3})+(\.\d+)?')
            then try_cast(regexp_replace(cell, '[,\pZ]', '', 'g') as double)
    end,
    _core.parse_number(cell),
    1
)
