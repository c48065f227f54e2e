"""Operations on a whole environment. They use the plugins' optional hooks, and each read passes the guard."""
