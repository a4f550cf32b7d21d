truncate _core.stored_lists;
insert into _core.stored_lists from all_lists order by user_key, rank;
drop table all_lists;

update _core.state
set lists_version = $version, lists_revision = (select ratings_revision from _core.dataset)
