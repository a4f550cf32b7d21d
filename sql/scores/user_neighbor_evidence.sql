-- Each of the user's neighbours pulls on the items that they rated.
create macro _core.user_neighbor_evidence(asker) as table
select
    rated.item_key,
    case when who.averages then who.global_mean + who.bias + item.bias end as base,
    links.weight * case
        when who.averages then rated.rating - who.global_mean - neighbor.bias - item.bias
        else _core.vote(rated.rating, who.logarithmic, who.center, who.slope, who.low, who.high)
    end as pull,
    case when who.averages then abs(links.weight) end as weight
from query_table(asker) as who
join _core.user_links as links on links.version_id = who.version_id and links.to_key = who.user_key
join _core.user_terms as neighbor
    on neighbor.version_id = links.version_id and neighbor.user_key = links.from_key
join _core.ratings as rated on rated.user_key = links.from_key
join _core.item_terms as item
    on item.version_id = links.version_id and item.item_key = rated.item_key
