"""The one typed definition of the config."""
