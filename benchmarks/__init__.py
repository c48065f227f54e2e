"""Benchmarks. Every figure is a ratio between things timed in turn in one run. See docs/performance.md."""
