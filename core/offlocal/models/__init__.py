"""The immutable values that all layers share. This package does no I/O."""
