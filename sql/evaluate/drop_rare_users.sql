delete from study.pool
where user_key in (select user_key from study.pool group by user_key having count(*) < $least)
