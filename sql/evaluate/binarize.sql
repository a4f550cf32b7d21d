create or replace table study.pool as
select * replace (1::double as rating) from study.pool where rating >= $relevant;

update study.dataset set implicit = true, scale_low = null, scale_high = null
