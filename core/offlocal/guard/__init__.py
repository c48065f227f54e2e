"""The guard: the only way to a provider. Start at `pipeline.py`, which puts the stages in order."""
