"""Who is calling, and the credentials with which offlocal calls providers."""
