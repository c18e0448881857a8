"""Ask what a neural network has learned about sound patterns."""

__version__ = "0.2.0"
