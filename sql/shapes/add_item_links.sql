insert into _core.item_links by name
select $version as version_id, * from new_rows order by from_key
