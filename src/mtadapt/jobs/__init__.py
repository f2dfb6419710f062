"""Run stages as jobs that can be killed, repeated and moved between machines."""
