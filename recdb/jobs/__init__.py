"""Work that changes or measures a database."""
