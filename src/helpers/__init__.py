"""Helpers for the DETOXIS 2021 reproduction study."""
