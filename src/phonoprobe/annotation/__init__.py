"""Audio in, labels out."""
