-- One row per row of an export, with the items that fit it best. The lower `doubt`, the surer;
-- from 99 on, an item is only a suggestion.
with rows as (
    select
        rowid as position,
        *,
        coalesce(regexp_matches(kind, '(?i)series|episode|game|podcast'), false) as not_a_film
    from export_rows
),

titles as (
    select true as exported, position as owner, title, 0 as alias from rows
    union all
    select true, position, original_title, 1 from rows
    union all
    select false, item_key, title, 0 from _core.items
),

-- A title's names, and the parts of a name such as 'Star Wars: Episode VI - Return of the Jedi'.
names as (
    select exported, owner, _core.title_spelling(key) as name, key, alias, part, has_article
    from (
        select
            exported,
            owner,
            unnest(keys) as key,
            sign(alias + generate_subscripts(keys, 1) - 1) as alias,
            part,
            regexp_matches(title, '(?i)^(the|an?) |, (the|an?)\b') as has_article
        from (
            select *, _core.title_keys(title) as keys
            from (
                select *, false as part from titles
                union all
                select * replace (unnest(regexp_split_to_array(title, ': | - ')) as title), true
                from titles
                where regexp_matches(title, ': | - ')
            )
        )
    )
),

by_title as (
    select
        rows.position,
        items.item_key,
        min(
            case
                when rows.not_a_film or rows.imdb_id != items.imdb_id then 100
                when (given.part or stored.part) and rows.year is distinct from items.year then null
                -- 'After.Life' is not 'Resident Evil: Afterlife', though both are from one year.
                when given.part or stored.part
                    then if(stored.part and contains(stored.key, ' '), 40, 99)
                when abs(rows.year - items.year) > 1 then 100
                when rows.year = items.year then 10 + given.alias + stored.alias
                -- With no year to confirm it, 'The Frozen' is not 'Frozen'.
                when given.has_article != stored.has_article and given.alias + stored.alias = 0
                    then 99
                else if(rows.year + items.year is null, 30, 20) + given.alias + stored.alias
            end
        ) as doubt
    from names as given
    join names as stored on stored.name = given.name
    join rows on rows.position = given.owner
    join _core.items as items on items.item_key = stored.owner
    where given.exported and not stored.exported and not (given.part and stored.part)
    group by all
    having doubt is not null
),

candidates as (
    select position, item_key, 1 as doubt from rows join _core.items using (imdb_id)
    union all
    select position, item_key, 2 from rows join _core.items using (tmdb_id)
    union all
    -- MovieLens 100K numbers its films differently from every later release.
    select position, item_key, 3
    from rows
    join _core.items as items on items.item_id::varchar = rows.item_id
    left join by_title using (position, item_key)
    where by_title.doubt < 99 or ($own_ids and (rows.title is null or items.title is null))
    union all
    from by_title
),

best as (
    from candidates qualify doubt = min(doubt) over (partition by position)
),

labels as (
    select
        item_key,
        item_id,
        concat(title, case when _core.title_year(title) is null then ' (' || year || ')' end)
            as label
    from _core.items
    semi join best using (item_key)
)

select
    rows.position,
    rows.title,
    rows.rating,
    case when rows.not_a_film then rows.kind end as other_kind,
    coalesce(min(best.doubt) < 99, false) as sure,
    list(labels.item_id order by labels.item_id) filter (best.doubt is not null) as item_ids,
    list(labels.label order by labels.item_id) filter (best.doubt is not null) as titles
from rows
left join best using (position)
left join labels using (item_key)
group by all
order by rows.position
