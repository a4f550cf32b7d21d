-- The definitions are trec_eval's, with every relevant item worth the same.
insert into study.terms
with hits as (
    select user_key, rank, row_number() over (partition by user_key order by rank) as found
    from all_lists
    semi join (from held_out where relevant) using (user_key, item_key)
),

ideals as (
    select rank as length, sum(1 / log2(1 + rank)) over (order by rank) as gain
    from generate_series(1, least($k, (select max(relevant_count) from judged_users))) as ranks (rank)
),

by_user as (
    select
        users.bucket,
        users.counted,
        coalesce(sum(1 / log2(1 + hits.rank)), 0) / ideals.gain as ndcg,
        count(hits.rank) / $k as precision,
        count(hits.rank) / users.relevant_count as recall,
        coalesce(sum(hits.found / hits.rank), 0) / users.relevant_count as map,
        coalesce(1 / min(hits.rank), 0) as mrr,
        least(count(hits.rank), 1)::double as hit_rate
    from judged_users as users
    join ideals on ideals.length = least($k, users.relevant_count)
    left join hits using (user_key)
    group by users.user_key, users.bucket, users.counted, users.relevant_count, ideals.gain
)

select $model, $fold, if(counted, metric, 'cold_' || metric), bucket, sum(amount), count(*)
from by_user
unpivot (amount for metric in (ndcg, precision, recall, map, mrr, hit_rate))
where counted or metric = 'ndcg'
group by counted, metric, bucket
