-- Each item in the history pulls on the items that it is linked to.
create macro _core.item_neighbor_evidence(asker, history) as table
with votes as (
    select
        rated.item_key,
        who.model.version_id,
        who.model.averages,
        who.model.global_mean + who.bias as expected,
        _core.vote(who.model, rated.rating, who.model.global_mean + who.bias) as vote
    from query_table(asker) as who
    cross join query_table(history) as rated
    where who.model.shape = 'item_neighbors'
)

select
    links.to_key as item_key,
    if(votes.averages, votes.expected + links.to_bias, null) as base,
    links.weight * if(votes.averages, votes.vote - links.from_bias, votes.vote) as pull,
    links.weight,
    links.from_key
from votes
join _core.item_links as links
    on links.version_id = votes.version_id and links.from_key = votes.item_key
