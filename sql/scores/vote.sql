-- What a rating counts for in a neighbour model that sums.
create macro _core.vote(rating, logarithmic, center, slope, low, high) as
least(
    high, greatest(low, slope * (case when logarithmic then ln(1 + rating) else rating end - center))
)
