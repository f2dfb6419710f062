"""The network, its training and its beam search."""

import os

# Each update asks for large fresh arrays, whose page faults huge pages make several times cheaper.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
