"""Ask what a neural network has learned about sound patterns."""

__version__ = "0.1.0"
