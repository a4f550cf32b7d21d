"""Compiled numeric loops over arrays."""
