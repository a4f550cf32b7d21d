-- The number in a cell, with a decimal point or comma; null if it is empty, NaN if it is not one.
-- No expression is repeated here: DuckDB would compute it for every row, needed or not.
create or replace macro _core.parse_number(cell) as
coalesce(
    try_cast(cell as double),
    try_cast(translate(cell, ',−０１２３４５６７８９．' || chr(160), '.-0123456789. ') as double),
    case when regexp_matches(cell, '[^\s\pZ]') then 'nan'::double end
)
