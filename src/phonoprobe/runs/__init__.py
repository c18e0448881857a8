"""Identity, storage and locking of runs and sweeps."""
