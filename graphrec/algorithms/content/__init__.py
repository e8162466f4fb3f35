"""What movies are about, and which resemble each other."""
