"""One person's own data: what they enter, import and erase, and reading it back."""
