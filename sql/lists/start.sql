select _core.counted('n', $n), _core.counted('skip', $skip);

create or replace temp table all_lists as from _core.stored_lists limit 0
