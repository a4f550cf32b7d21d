insert into _core.item_factors by name
select $version as version_id, * from new_rows order by item_key
