-- Whether the new data is a later state of the old, so that the models still mean something: the
-- same scale, and the same titles or, without titles, mostly the same ratings.
create temp table user_moves as
select old.user_key as old_key, new.user_key as new_key
from old_users as old
join _core.users as new on new.user_id::varchar = old.id;

create temp table item_moves as
select
    old.item_key as old_key,
    new.item_key as new_key,
    _core.words(old.title) = _core.words(new.title) as same_title
from old_items as old
join _core.items as new on new.item_id::varchar = old.id;

select
    (old.implicit, old.scale_low, old.scale_high)
    is not distinct from (new.implicit, new.scale_low, new.scale_high)
    and coalesce(
        (select avg(same_title::integer) from item_moves),
        (
            select count(*)
            from old_pairs as pairs
            join user_moves as users on users.old_key = pairs.user_key
            join item_moves as items on items.old_key = pairs.item_key
            join _core.ratings as ratings
                on ratings.user_key = users.new_key and ratings.item_key = items.new_key
        ) / greatest(1, (select count(*) from old_pairs))
    ) >= 0.5
from old_dataset as old, _core.dataset as new
