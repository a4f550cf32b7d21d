-- An id given as any type, as text: 42, 42.0 and '42' are all '42'.
create or replace macro _core.id_text(id) as
case
    when typeof(id) = 'VARCHAR' then id::varchar
    else coalesce(_core.integer_id(id)::varchar, id::varchar)
end
