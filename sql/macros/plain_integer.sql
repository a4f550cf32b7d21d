-- The integer that this text spells, or null unless it reads back the same: '042' and '41.6' do not.
create or replace macro _core.plain_integer(text) as
case when try_cast(text as bigint)::varchar = text then try_cast(text as bigint) end
