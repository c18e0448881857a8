"""Reading what users save, and writing safely."""
