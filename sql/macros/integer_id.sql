-- An id given as any type, as it would stand in a BIGINT column; null if it could not.
create or replace macro _core.integer_id(id) as _core.plain_integer(_core.id_text(id))
