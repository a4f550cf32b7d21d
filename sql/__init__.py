"""The SQL of recdb: one relation, macro or step a file."""
