"""The `offlocal` command. Each module holds one family of commands and loads only when it is used."""
