"""From bytes to typed columns, whatever the file is about."""
