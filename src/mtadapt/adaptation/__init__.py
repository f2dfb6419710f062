"""Select text near a domain and make synthetic pairs from it."""
