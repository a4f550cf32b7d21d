-- An argument that counts rows.
create macro _core.counted(name, amount) as
if(amount >= 0, least(amount::bigint, 1000000000), error('recdb: ' || name || ' must be 0 or more.'))
