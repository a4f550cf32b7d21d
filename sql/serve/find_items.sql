-- Items by the words of their title, blind to case, accents and a moved article. The score is 4
-- for the very title, 3 for the same name, 2 for whole words, and 1 for the starts of words.
create macro find_items(text, n := 10) as table
with _asked (text, n) as (select text::varchar, _core.counted('n', n)),

_wanted as (
    select
        question.n,
        question.text,
        _core.words(question.text) as words,
        _core.title_keys(question.text)[1] as name,
        nullif(regexp_extract(question.text, '\((\d{4})\)\s*$', 1), '')::integer as year,
        string_split(_core.title_keys(question.text)[1], ' ') as name_words
    from _asked as question
),

_found as (
    select
        items.*,
        wanted.n as wanted_rows,
        case
            when items.title_words = ' ' || wanted.words || ' ' then 4
            when wanted.name in _core.title_keys(items.title) then 3
            when list_has_all(string_split(items.title_words, ' '), wanted.name_words) then 2
            else 1
        end as closeness
    from _wanted as wanted, _core.catalog as items
    where case
        when wanted.name is null then items.title = wanted.text
        -- This test is there for speed: the next implies it.
        when contains(items.title_words, ' ' || wanted.name_words[-1])
            then coalesce(items.year = wanted.year, true) and list_bool_and(list_transform(
                wanted.name_words, lambda word: contains(items.title_words, ' ' || word)
            ))
    end
)

select
    row_number() over (
        order by found.closeness desc, found.rating_count desc, found.id_order
    ) as rank,
    found.item_id,
    found.title,
    found.closeness::double as score,
    'title' as source,
    found.year,
    found.rating_count
from _found as found
qualify rank <= found.wanted_rows
order by rank
