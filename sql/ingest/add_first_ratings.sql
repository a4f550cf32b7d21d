update _core.dataset set unsorted_ratings = 0;

insert into _core.ratings from keyed_ratings order by user_key, item_key;
