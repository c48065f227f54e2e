"""Read-only access to the app's database, on dedicated connections."""
