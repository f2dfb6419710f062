"""The network, its training and its beam search."""
