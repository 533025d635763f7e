"""`debias-clr check`: what a study would make of its extract. It loads no model."""
