-- What a rating counts for in a neighbour model that sums.
create macro _core.vote(rating, logarithmic, center, slope, low, high) as
least(high, greatest(low, (if(logarithmic, ln(1 + rating), rating) - center) * slope))
