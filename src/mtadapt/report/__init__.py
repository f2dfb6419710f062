"""Choose the system to ship, and tell people how good each one is."""
