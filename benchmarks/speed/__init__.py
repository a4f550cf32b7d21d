"""recdb against its peers: `python -m benchmarks.speed FOLDER [--only ROW…] [--repeats N]`.

Each contender runs in a process of its own, on the same data, threads and settings. To add rows,
put a file named `*_rows.py` here with a list `ROWS`. Such files import recdb and the peers only
inside functions, so that no contender's memory includes another's libraries.
"""
