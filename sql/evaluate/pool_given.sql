-- A pair that stands in both parts is only tested. Gives how many there are.
create table study.pool as
select *, 1 as fold from _core.ratings
union all
select *, 0 from given_training anti join _core.ratings using (user_key, item_key);

select count(*) from given_training semi join _core.ratings using (user_key, item_key)
