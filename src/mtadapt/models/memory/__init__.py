"""A translation memory, which a model folder of any kind may hold."""
