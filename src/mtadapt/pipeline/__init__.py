"""The plan of an experiment, its jobs, and new working folders."""
