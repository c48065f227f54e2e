"""The rules for migrations, which allow the schema changes that lose no data."""
