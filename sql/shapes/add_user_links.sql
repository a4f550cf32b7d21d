insert into _core.user_links by name
select $version as version_id, * from new_rows order by to_key
