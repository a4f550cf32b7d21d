-- What the sum of an item's pulls is divided by.
create macro _core.divisor(model, history_length, total_weight) as
if(
    model.averages,
    nullif(model.damping + total_weight, 0),
    pow(history_length, model.history_power)
)
