-- Goes before a question that is asked with `_given`: the user's stored ratings with $changes laid
-- over them, and what follows from those. A visitor is a user with changes only.
with _given_user as (
    select coalesce(max(user_key), -1) as user_key, max(first_rated_in) as first_rated_in
    from _core.users
    where user_id = _core.as_user_id($subject)
),

_changes as (
    select items.item_key, change.rating
    from (
        select unnest(
            from_json($changes, '[{"item_id": "varchar", "rating": "double"}]'), recursive := true
        )
    ) as change
    left join _core.items as items on items.item_id = _core.as_item_id(change.item_id)
    -- A user's new item has no key yet, but will count in the length of their history.
    where items.item_key is not null or $subject is not null
),

given_ratings as materialized (
    select user_key, item_key, rating
    from _core.ratings
    join _given_user using (user_key)
    anti join _changes using (item_key)
    union all
    select user_key, item_key, rating from _given_user, _changes where rating is not null
),

given_members as (
    select member.* replace (coalesce(who.first_rated_in, member.first_rated_in) as first_rated_in)
    from _core.given_member('given_ratings') as member, _given_user as who
),

given_terms as (
    from _core.baseline_terms('given_ratings')
    union all
    select folded.version_id, who.user_key, folded.bias, folded.factors
    from _given_user as who, (
        select unnest(
            from_json($terms, '[{"version_id": "integer", "bias": "double", "factors": "float[]"}]'),
            max_depth := 2
        )
    ) as folded
)
