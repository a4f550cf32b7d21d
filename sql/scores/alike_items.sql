-- For each row of `subjects`, the items that its model finds similar to its item.
create macro _core.alike_items(subjects) as table
select subject.*, links.to_key as other_key, links.weight::double as score, links.co_rating_count
from query_table(subjects) as subject
join _core.item_links as links
    on links.source = _core.link_source(subject.version_id, subject.item_key)
where not subject.per_candidate
union all
select subject.*, links.from_key, links.weight, links.co_rating_count
from query_table(subjects) as subject
join _core.item_links as links
    on links.version_id = subject.version_id and links.to_key = subject.item_key
where subject.per_candidate
union all
select subject.*, other.item_key, _core.cosine(own.factors, other.factors), null
from query_table(subjects) as subject
join _core.item_factors as own
    on own.version_id = subject.version_id and own.item_key = subject.item_key
join _core.item_factors as other
    on other.version_id = own.version_id and other.item_key != own.item_key
