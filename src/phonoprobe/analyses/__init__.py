"""Results across seeds, and published against obtained."""
