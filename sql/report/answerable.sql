-- The questions that have a model to answer them.
select question from _core.serving where models is not null
