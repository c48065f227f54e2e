"""The HTTP client through which every request to a provider goes."""
