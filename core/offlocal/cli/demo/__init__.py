"""`offlocal demo`, and the fake providers that it shares with `offlocal.testing`."""
