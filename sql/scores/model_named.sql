-- The model of that name, or the default for null, from a row of `serving`.
create macro _core.model_named(models, problems, advice, name) as
coalesce(
    models[coalesce(name, '')],
    error(concat_ws(
        ' ',
        'recdb:',
        coalesce(
            'The model ''' || name || ''' ' || problems[name],
            'Unknown model ''' || name || '''.',
            'No model can answer this yet.'
        ),
        advice
    ))
)
