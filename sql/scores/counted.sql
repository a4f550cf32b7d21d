-- An argument that counts rows.
create macro _core.counted(name, amount) as
case when amount >= 0 then amount::bigint else error('recdb: ' || name || ' must be 0 or more.') end
