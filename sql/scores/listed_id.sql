-- An element of a list of ids, as text. One null in a DataFrame's column makes 42 into 42.0.
create macro _core.listed_id(id) as regexp_replace(id::varchar, '^(0|-?[1-9]\d*)\.0+$', '\1')
