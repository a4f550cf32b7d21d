select
    versions.rating_count,
    array(
        select user_key
        from _core.users
        semi join _core.user_stats using (user_key)
        where first_rated_in <= versions.ratings_revision or versions.shape != 'user_neighbors'
        order by hash(user_key)
        limit $users
    ) as user_keys
from _core.versions as versions
where versions.version_id = $version
