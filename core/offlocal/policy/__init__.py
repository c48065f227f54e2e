"""Pure functions from the catalog and a request to a decision. `PolicyEvaluator` is the entry point."""
