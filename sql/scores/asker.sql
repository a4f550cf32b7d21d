-- One row: a user, and the model that recommends to them. Its version is null if it cannot.
-- With `given`, the caller's `given_members` and `given_terms` stand in for the stored tables.
create macro _core.asker(user, model, given) as table
with _chosen as (from _core.model_named('recommend', model)),

_member as (
    from query_table(case when given then 'given_members' else '_core.members' end)
        as _member (_user_id, _user_key, _first_rated_in, _rating_count, _rating_max)
    where _user_id = _core.as_user_id(user)
),

_terms as (
    from query_table(case when given then 'given_terms' else '_core.user_terms' end)
        as _terms (_version_id, _user_key, _bias, _factors)
    where _core.may_use('user_terms', model)
)

select
    chosen.* replace (
        case
            when chosen.version_id > 0 and (_rating_count > 0 or shape = 'ranking')
                then chosen.version_id
        end as version_id
    ),
    _member._user_key as user_key,
    _rating_count as rating_count,
    _bias as bias,
    _factors as factors,
    -- After nothing but dislikes, the model's own rows are the ones to avoid.
    coalesce(shape = 'item_neighbors' and _rating_max < liked_from, false) as fallback_first
from _chosen as chosen
left join _member on true
left join _terms on _version_id = chosen.version_id and _terms._user_key = _member._user_key
where coalesce(_first_rated_in, 0) between oldest_user and newest_user
