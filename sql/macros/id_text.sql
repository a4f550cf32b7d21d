-- An id given as any type, as text: 42, 42.0 and '42' are all '42'.
create or replace macro _core.id_text(id) as
case
    when typeof(id) in ('DOUBLE', 'FLOAT') or starts_with(typeof(id), 'DECIMAL')
        then regexp_replace(id::varchar, '\.0+$', '')
    else id::varchar
end
