create or replace temp table unsorted as from _core.ratings;
truncate _core.ratings;
insert into _core.ratings from unsorted order by user_key, item_key;
drop table unsorted;
update _core.dataset set unsorted_ratings = 0;
