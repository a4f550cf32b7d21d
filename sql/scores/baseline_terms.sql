-- The bias of each user in `ratings`, in each neighbour model that needs one.
create macro _core.baseline_terms(ratings) as table
select
    model.version_id,
    rated.user_key,
    coalesce(
        sum(rated.rating - model.global_mean - item.bias) / (model.user_damping + count(*)), 0
    ) as bias,
    null::float[] as factors
from _core.served as model
join _core.item_terms as item on item.version_id = model.version_id
join query_table(ratings) as rated on rated.item_key = item.item_key
where model.shape = 'user_neighbors' or (model.shape = 'item_neighbors' and model.has_biases)
group by model.version_id, model.user_damping, rated.user_key
