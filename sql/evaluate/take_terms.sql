delete from study.terms
where model = $model
returning metric, fold, coalesce(bucket, -1) as bucket, total, weight
