-- The number in a cell, with a decimal point or comma; null if it is empty, NaN if it is not one.
create or replace macro _core.parse_number(cell) as
coalesce(
    try_cast(cell as double),
    try_cast(translate(_core.trimmed(cell), ',−０１２３４５６７８９．', '.-0123456789.') as double),
    case when _core.trimmed(cell) is not null then 'nan'::double end
)
