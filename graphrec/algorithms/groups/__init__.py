"""What can be said of any Grouping, however it was found."""
