delete from _core.ratings where user_key = $user_key;
delete from _core.removals where user_key = $user_key;
delete from _core.tags where user_key = $user_key;
delete from _core.facts where subject = 'user' and key = $user_key;
delete from _core.users where user_key = $user_key;
update _core.dataset set ratings_revision = ratings_revision + 1 where $has_ratings;
