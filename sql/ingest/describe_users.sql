create or replace temp table described as
select key, field, position, value from _core.facts where subject = 'user'
