-- In every version, so that a rollback cannot bring the user back.
delete from _core.user_terms where user_key not in (select user_key from _core.users);
delete from _core.stored_lists where user_key not in (select user_key from _core.users);
delete from _core.user_links
where to_key not in (select user_key from _core.users)
    or from_key not in (select user_key from _core.users)
