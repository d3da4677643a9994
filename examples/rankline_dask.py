#!/usr/bin/env python3
"""Exports a run on a Dask cluster, and prints its procedures, its imbalance by rank and its communication matrix.

Every worker needs `rankline`, and must see the run and the folder under the same paths.
"""

import argparse
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import dask.dataframe as dd
import pandas as pd
from distributed import Client

MESSAGE_KEY = ["sender", "receiver", "tag", "context", "sequence"]


class Tables(NamedTuple):
    procedures: pd.DataFrame
    ranks: pd.DataFrame
    matrix: pd.DataFrame


def export_part(command: list[str], part: str) -> str:
    """Returns the part's warnings and notes."""
    done = subprocess.run([*command, "--part", part], capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(f"part {part} ended with status {done.returncode}: {done.stderr}")
    return done.stderr


def export(client: Client, rankline: str, run: list[Path], folder: Path, parts: int) -> None:
    command = [rankline, "export", "--format", "parquet", "--out", str(folder.absolute())]
    command += [str(path.absolute()) for path in run]
    tasks = [client.submit(export_part, command, f"{index}/{parts}", pure=False, retries=1) for index in range(parts)]
    for line in dict.fromkeys(line for task in tasks for line in task.result().splitlines()):
        print(line, file=sys.stderr)


def procedures(intervals: dd.DataFrame) -> pd.DataFrame:
    sums = intervals.assign(calls=1).groupby("procedure")[["calls", "duration_ns", "exclusive_ns"]].sum()
    table: pd.DataFrame = sums.compute()
    return table.rename(columns={"duration_ns": "inclusive_ns"}).sort_values("exclusive_ns", ascending=False)


def ranks(intervals: dd.DataFrame) -> pd.DataFrame:
    """A thread works from its first call to its last, whenever it does not communicate."""
    calls = intervals.assign(
        end_ns=intervals.start_ns + intervals.duration_ns,
        communication_ns=intervals.exclusive_ns.where(intervals.communicates, 0),
    )
    threads = calls.groupby(["rank", "thread"]).agg({"start_ns": "min", "end_ns": "max", "communication_ns": "sum"})
    threads = threads.assign(work_ns=threads.end_ns - threads.start_ns - threads.communication_ns)
    table: pd.DataFrame = threads.compute().groupby("rank")[["work_ns", "communication_ns"]].sum()
    return table.assign(excess_ns=table.work_ns - table.work_ns.mean())


def matrix(messages: dd.DataFrame) -> pd.DataFrame:
    """The messages that have both ends, which may come from different parts."""
    ends = messages.dropna(subset=["sequence"])
    sends, receives = (ends[ends.side == side][[*MESSAGE_KEY, "bytes"]] for side in ("send", "receive"))
    pairs = sends.merge(receives, on=MESSAGE_KEY, suffixes=("", "_received"))
    pairs = pairs.assign(messages=1, bytes=pairs["bytes"].fillna(pairs["bytes_received"]))
    table: pd.DataFrame = pairs.groupby(["sender", "receiver"])[["messages", "bytes"]].sum().compute()
    return table.sort_index()


def analyse(folder: Path) -> Tables:
    if not (folder / "_SUCCESS").exists():
        raise RuntimeError(f"{folder} lacks some parts of the export")
    intervals = dd.read_parquet(folder.absolute() / "intervals")
    messages = dd.read_parquet(folder.absolute() / "messages", dtype_backend="numpy_nullable")
    return Tables(procedures(intervals), ranks(intervals), matrix(messages))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", nargs="*", type=Path, help="the run's files or folder; none if it is exported already")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the Parquet tables")
    parser.add_argument("--parts", type=int, default=4, help="how many parts to export (default: 4)")
    parser.add_argument("--scheduler", help="the address of a cluster; without it, one is started on this machine")
    parser.add_argument("--rankline", default="rankline", help="the program, if it is not on the workers' PATH")
    options = parser.parse_args()
    with Client(options.scheduler) if options.scheduler else Client(dashboard_address=None) as client:
        if options.run:
            export(client, options.rankline, options.run, options.out, options.parts)
        for name, table in analyse(options.out)._asdict().items():
            # Names come from the trace, and must not steer the terminal.
            print(f"{name}\n{table.rename(index=ascii) if name == 'procedures' else table}\n")


if __name__ == "__main__":
    main()
