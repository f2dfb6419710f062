"""The model folder and its kinds. Each kind translates clean, short sentences."""
