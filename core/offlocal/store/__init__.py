"""The store: SQLite in the data directory, or PostgreSQL for a team. Its modules import SQLAlchemy."""
