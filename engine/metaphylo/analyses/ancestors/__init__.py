"""What the ancestors could do, and what was gained and lost on each branch."""
