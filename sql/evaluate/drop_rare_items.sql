delete from study.pool
where item_key in (select item_key from study.pool group by item_key having count(*) < $least)
