"""The jobs that compute the derived parts about users, and store them."""
