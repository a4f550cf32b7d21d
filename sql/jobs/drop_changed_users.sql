delete from _core.user_terms
where version_id = $version
    and user_key in (select user_key from _core.users where last_rated_in > $since)
