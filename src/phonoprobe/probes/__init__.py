"""Snapshot in, tidy tables out."""
