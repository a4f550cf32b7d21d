-- Each of the user's neighbours pulls on the items that they rated.
create macro _core.user_neighbor_evidence(asker) as table
select
    ratings.item_key,
    if(who.model.averages, who.model.global_mean + who.bias + item.bias, null) as base,
    links.weight * _core.vote(
        who.model, ratings.rating, who.model.global_mean + neighbor.bias + item.bias
    ) as pull,
    links.weight
from query_table(asker) as who
join _core.user_links as links
    on links.version_id = who.model.version_id and links.to_key = who.user_key
join _core.user_terms as neighbor
    on neighbor.version_id = links.version_id and neighbor.user_key = links.from_key
join _core.ratings as ratings on ratings.user_key = links.from_key
join _core.item_terms as item
    on item.version_id = links.version_id and item.item_key = ratings.item_key
