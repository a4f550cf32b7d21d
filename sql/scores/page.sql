-- The rows of `ranked` that `asked` wants, by score and then by id.
-- LIMIT would do, but it cannot take its number from the caller's row in a lateral call.
create macro _core.page(asked, ranked) as table
with _cutoff as (
    select list_min(max(listed.score, least(question.n + question.skip + 1, 999999))) as score
    from query_table(ranked) as listed, query_table(asked) as question
),

_numbered as (
    select row_number() over (order by listed.score desc, listed.id_order) as rank, listed.*
    from query_table(ranked) as listed
    where listed.score >= (select cutoff.score from _cutoff as cutoff)
)

select numbered.*
from _numbered as numbered, query_table(asked) as question
where numbered.rank > question.skip and numbered.rank <= question.skip + question.n
