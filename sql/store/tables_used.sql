-- Which parts `recommend` may read for each model name, as '|part:name|part:name|'.
with uses as (
    select
        names,
        unnest(case shape
            when 'ranking' then ['priors']
            when 'item_neighbors' then ['priors', 'item_links', if(averages, 'user_terms', null)]
            when 'user_neighbors' then ['user_links', 'user_terms']
            when 'factors' then ['item_factors', 'user_terms']
        end) as part
    from _core.serving
    where question = 'recommend'
)

select concat('|', string_agg(part || ':' || name, '|' order by name, part), '|')
from uses, unnest(names) as listed (name)
