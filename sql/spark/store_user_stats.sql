truncate _core.user_stats;
insert into _core.user_stats from new_rows order by user_key
