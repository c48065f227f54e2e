"""Find the programs that a command would start, without running anything."""
