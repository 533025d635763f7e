"""A saved pipeline, and what it does with new stays."""
