-- The questions that have a model to answer them.
select distinct question from _core.serving where version_id is not null
