-- An argument that counts rows.
create macro _core.counted(name, amount) as
if(amount >= 0, amount::bigint, error('recdb: ' || name || ' must be 0 or more.'))
