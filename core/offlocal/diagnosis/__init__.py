"""Find out why an environment is broken, from the evidence that its providers hold."""
