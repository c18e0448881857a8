"""Probes of a generator of speech, after Beguš (2022)."""
