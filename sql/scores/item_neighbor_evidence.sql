-- Each item in the history pulls on the items that it is linked to.
create macro _core.item_neighbor_evidence(history) as table
select
    links.to_key as item_key,
    rated.expected + links.to_bias as base,
    links.weight * coalesce(rated.rating - rated.expected - links.from_bias, rated.vote) as pull,
    case when rated.expected is not null then abs(links.weight) end as weight,
    rated.item_key as from_key
from query_table(history) as rated
join _core.item_links as links on links.source = rated.link_source
