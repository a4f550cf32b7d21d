delete from _core.installed;
insert into _core.installed select unnest($names)
