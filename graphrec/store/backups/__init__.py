"""Saving a whole graph, and replacing or emptying one."""
