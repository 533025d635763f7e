"""Speed and memory. `make bench` runs them, and `docs/speed.md` has the figures."""
