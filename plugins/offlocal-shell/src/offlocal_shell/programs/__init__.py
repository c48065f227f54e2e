"""The programs that belong to no provider: HTTP and database clients, and offlocal itself."""
