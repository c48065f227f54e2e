"""Hooks for other libraries. Each is used only if the app has already imported its library."""
