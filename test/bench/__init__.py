"""Measures jfrview beside JDK 25. docs/performance.md has the method."""
