-- Null, and never NaN, if a vector is all zero.
create macro _core.cosine(one, other) as
round(
    list_inner_product(one, other)::double
    / nullif(sqrt(list_inner_product(one, one)::double * list_inner_product(other, other)), 0),
    6
)
