"""Print the accuracy tables: `python -m benchmarks.accuracy DATA_FOLDER`.

The exit status is 1 if a target is missed.
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.accuracy.cases import CASES, loaded


def table(found: pd.DataFrame) -> str:
    lines = ["| model | metric | value | 95% interval | target |", "|---|---|---|---|---|"]
    for metric, rows in found.groupby("metric", sort=False):
        for row in rows.sort_values("value", ascending=metric in ("rmse", "mae")).itertuples():
            target = ""
            if row.target:
                target = f"{row.target}: {'holds' if row.target.holds(row.value) else 'MISSED'}"
            figures = f"{row.value:.4f} | {row.low:.3f} to {row.high:.3f}"
            lines.append(
                f"| {row.model} | {metric} | {figures} | {target} |".replace("|  |", "| |")
            )
    return "\n".join(lines)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy")
    parser.add_argument("folder", type=Path, help="holds ml-100k, ml-1m and the other data sets")
    parser.add_argument("--only", nargs="+", choices=CASES, default=list(CASES), help="these cases")
    parser.add_argument("--no-peers", action="store_true", help="leave Surprise and implicit out")
    asked = parser.parse_args()
    cases = [CASES[name] for name in asked.only]
    if absent := sorted({case.data for case in cases if not (asked.folder / case.data).is_dir()}):
        parser.error(f"{asked.folder} lacks {', '.join(absent)}; choose other cases with --only")
    peers = {}
    if not asked.no_peers:
        try:
            from benchmarks.accuracy.peers import PEERS as peers  # noqa: N811
        except ModuleNotFoundError as error:
            parser.error(f"{error}; run pip install '.[bench]', or add --no-peers")

    held = []
    with TemporaryDirectory() as scratch:
        for case in cases:
            rivals = {name: peers[name] for name in case.peers if name in peers}
            with loaded(case.data, asked.folder, Path(scratch)) as db:
                found = case.measure(db, asked.folder, rivals)
            print(f"### {case.title}\n\n{table(found)}\n", flush=True)
            held += [row.target.holds(row.value) for row in found.itertuples() if row.target]
    print(f"{sum(held)} of {len(held)} targets hold.")
    return not all(held)


if __name__ == "__main__":
    sys.exit(main())
