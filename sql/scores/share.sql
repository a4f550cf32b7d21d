-- What pulls add to a score. They have a weight only in a model that averages.
create macro _core.share(pull, weight, damping) as coalesce(pull / nullif(damping + weight, 0), pull)
