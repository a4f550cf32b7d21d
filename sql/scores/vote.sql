-- What a rating counts for in a neighbour model. In an average, how far it is from `expected`.
create macro _core.vote(model, rating, expected) as
if(
    model.averages,
    rating - expected,
    least(model.high, greatest(
        model.low,
        (if(model.logarithmic, ln(1 + rating), rating) - model.center) * model.slope
    ))
)
