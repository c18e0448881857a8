"""Lightning modules, datamodules and callbacks."""
