"""`mtadapt serve`: the protocols that translators' tools speak, and a page for reviewing."""
