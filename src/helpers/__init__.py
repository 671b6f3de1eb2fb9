"""Helpers for the DETOXIS 2021 reproduction study."""

import os

# torch's idle threads spin for a long time by default. If any other program then wants a core, they spin in the way of
# the thread that they wait for, and training slows several times over. torch reads this when it is first imported.
os.environ.setdefault("GOMP_SPINCOUNT", "10000")
