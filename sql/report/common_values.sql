-- The $n values of a $field that describe the most items, each in its usual spelling.
select mode(value order by value) as value, count(distinct item_key) as items, count(*) over () as kinds
from _core.item_features
where lower(field) = $field
group by lower(value)
order by items desc, 1
limit $n
