insert into _core.user_terms by name
select $version as version_id, * from new_rows order by user_key
