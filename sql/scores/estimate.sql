-- One row: the rating that the model expects for the user and item in `asked`.
-- `evidence` would give the same, but scores every item, which a table of pairs cannot afford.
create macro _core.estimate(asked, model, given) as table
with _pair as (
    select
        users.user_key,
        items.item_key,
        chosen.version_id,
        chosen.shape,
        chosen.has_biases,
        chosen.global_mean,
        chosen.damping,
        -- For models without biases: each side's mean, as if it had ten more average ratings.
        overall.mean
        + coalesce((items.rating_mean - overall.mean) / (1 + 10 / items.rating_count), 0)
        + coalesce((stats.rating_mean - overall.mean) / (1 + 10 / stats.rating_count), 0) as usual
    from query_table(asked) as question
    cross join query_table(model) as chosen
    cross join _core.overall as overall
    left join query_table(case when given then 'given_members' else '_core.members' end) as users
        on users.user_id = question.user_id
    left join _core.user_stats as stats on stats.user_key = users.user_key
    left join _core.catalog as items on items.item_id = question.item_id
),

-- There is one row already. The aggregate tells the planner, whose guess would be billions.
_terms as materialized (
    select any_value(columns(*))
    from (
        select
            pair.*,
            item.prior,
            coalesce(item.bias, vector.bias, 0) as item_bias,
            coalesce(who.bias, 0) as user_bias,
            list_inner_product(who.factors, vector.factors) as product
        from _pair as pair
        -- The tables of vectors come first, while the planner still expects few rows.
        left join _core.item_factors as vector
            on vector.version_id = pair.version_id and vector.item_key = pair.item_key
        left join query_table(case when given then 'given_terms' else '_core.user_terms' end) as who
            on who.version_id = pair.version_id and who.user_key = pair.user_key
        left join _core.item_terms as item
            on item.version_id = pair.version_id and item.item_key = pair.item_key
    )
),

-- How far each neighbour's rating is from its own baseline; null if there is no such rating.
-- Outer joins keep their order, so that links and ratings never meet before the pair narrows them.
_surprises as (
    select
        links.weight,
        rated.rating - pair.global_mean - pair.user_bias - links.from_bias as surprise
    from _terms as pair
    join _core.item_links as links
        on links.version_id = pair.version_id and links.to_key = pair.item_key
    left join query_table(case when given then 'given_ratings' else '_core.ratings' end) as rated
        on rated.user_key = pair.user_key and rated.item_key = links.from_key
    where pair.shape = 'item_neighbors'
    union all
    select links.weight, rated.rating - pair.global_mean - neighbor.bias - pair.item_bias
    from _terms as pair
    join _core.user_links as links
        on links.version_id = pair.version_id and links.to_key = pair.user_key
    left join _core.ratings as rated
        on rated.user_key = links.from_key and rated.item_key = pair.item_key
    left join _core.user_terms as neighbor
        on neighbor.version_id = links.version_id and neighbor.user_key = rated.user_key
    where pair.shape = 'user_neighbors'
),

_near as (
    select sum(weight * surprise) as pull, sum(abs(weight)) filter (surprise is not null) as weight
    from _surprises
)

select
    case
        when pair.has_biases
            then pair.global_mean + pair.user_bias + pair.item_bias
            + coalesce(pair.product, near.pull / nullif(pair.damping + near.weight, 0), 0)
        else coalesce(pair.prior, pair.global_mean + pair.product, pair.usual)
    end as rating
from _terms as pair, _near as near
