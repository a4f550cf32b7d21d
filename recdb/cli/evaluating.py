"""The commands that compare and tune models."""
