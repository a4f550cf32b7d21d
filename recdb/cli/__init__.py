"""The command line: parse, call `Database`, print."""
