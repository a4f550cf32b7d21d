-- A number as people write it: 5, not 5.0.
create or replace macro _core.number_text(number) as regexp_replace(number::varchar, '\.0$', '')
