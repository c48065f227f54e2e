"""Deploy an environment, and verify that the deployment works."""
