#!/usr/bin/env python3
"""Measures what awkward but legal input costs the command line, at two sizes each.

    tests/bench/costs.py FOLDER PROGRAM [PROGRAM...] [--only WORDS]

It makes OTF2 runs in FOLDER (about 4 GB, kept for next time) and prints a table of the processor time and peak memory
of `PROGRAM summary --json`. Each figure is the median of three. It needs Linux and GNU time.
"""

import argparse
import gzip
import io
import json
import os
import statistics
import struct
import subprocess
import tarfile
from pathlib import Path

CHUNK_BYTES = 1 << 20
CHUNK_HEADER_BYTES = 18
MARK = b"\x03\x42"
UNDEFINED = b"\xff"
TIME, ENTER, LEAVE, SEND, RECEIVE = 5, 12, 13, 14, 18
CLOCK, STRING, NODE, LOCATION_GROUP, LOCATION, REGION, GROUP, COMMUNICATOR = 5, 10, 12, 13, 14, 15, 18, 22
REGIONS = ["MPI_Send", "MPI_Recv", "solve", "never entered"]
MPI_SEND, MPI_RECV, SOLVE, NEVER_ENTERED = range(4)
CALL_EVENT = struct.Struct("<BQBBB")
MESSAGE_EVENT = struct.Struct("<BQBBBIBBIBB")
CHECKPOINTS = 30


def number(value):
    size = (value.bit_length() + 7) // 8
    return bytes([size]) + value.to_bytes(size, "little")


def definition(kind, *fields):
    body = b"".join(number(field) if isinstance(field, int) else field for field in fields)
    length = bytes([len(body)]) if len(body) < 255 else b"\xff" + struct.pack("<Q", len(body))
    return bytes([kind]) + length + body


def call_event(time, kind, region):
    return CALL_EVENT.pack(TIME, time, kind, 1, region)


def message_call(time, kind, peer, tag):
    """A call of MPI_Send or MPI_Recv with its message of 64 bytes."""
    region = MPI_SEND if kind == SEND else MPI_RECV
    message = MESSAGE_EVENT.pack(TIME, time + 1, kind, 13, 4, peer, 0, 4, tag, 1, 64)
    return call_event(time, ENTER, region) + message + call_event(time + 2, LEAVE, region)


def write_chunks(path, records):
    with open(path, "wb") as out:
        chunk = bytearray()
        for record in records:
            if len(chunk) + len(record) + 2 > CHUNK_BYTES - CHUNK_HEADER_BYTES:
                out.write((MARK + bytes(16) + chunk).ljust(CHUNK_BYTES, b"\0"))
                chunk.clear()
            chunk += record
        out.write(MARK + bytes(16) + chunk + b"\x02\x01")


def definitions(ranks):
    yield definition(CLOCK, 1_000_000, 0, 1 << 32)
    other = len(REGIONS)
    for index, text in enumerate(REGIONS + ["other"] + [f"MPI Rank {rank}" for rank in range(ranks)]):
        yield definition(STRING, index, text.encode() + b"\0")
    yield definition(NODE, 0, other, other, UNDEFINED)
    for rank in range(ranks):
        yield definition(LOCATION_GROUP, rank, other + 1 + rank, b"\x01", 0)
        yield definition(LOCATION, rank, other, b"\x01", 1, rank)
    for region, name in enumerate(REGIONS):
        paradigm = b"\x04" if name.startswith("MPI_") else b"\x02"
        yield definition(REGION, region, region, region, b"\0", other, 0, 0, region, b"\x01", paradigm, 0)
    for group, kind in enumerate([b"\x04", b"\x05"]):
        yield definition(GROUP, group, other, b"\0", ranks, *range(ranks), kind, b"\x04", 0)
    yield definition(COMMUNICATOR, 0, other, 1, UNDEFINED)


def write_run(folder, ranks, events_of):
    (folder / "traces").mkdir(parents=True)
    for rank in range(ranks):
        write_chunks(folder / f"traces/{rank}.def", [])
        write_chunks(folder / f"traces/{rank}.evt", events_of(rank))
    write_chunks(folder / "traces.def", definitions(ranks))
    sizes = struct.pack("<QQBBQQ", CHUNK_BYTES, CHUNK_BYTES, 1, 1, ranks, 0)
    (folder / "traces.otf2").write_bytes(MARK + b"OTF2\0\x03\x02\x03\x00\x02" + sizes + bytes(23) + b"\x02\x01\x00")


def ring(folder, messages, ranks=64, tag_of=lambda step: 0):
    def events(rank):
        for step in range(messages // ranks):
            time = 10 * step
            yield message_call(time, SEND, (rank + 1) % ranks, tag_of(step))
            yield message_call(time + 4, RECEIVE, (rank - 1) % ranks, tag_of(step))

    write_run(folder, ranks, events)


def halo(folder, messages, ranks=64):
    """Each rank exchanges with six neighbours, and the tag says the direction."""
    offsets = [1, -1, 4, -4, 16, -16]

    def events(rank):
        for step in range(messages // ranks // len(offsets)):
            for tag, offset in enumerate(offsets):
                time = 10 * (step * len(offsets) + tag)
                yield message_call(time, SEND, (rank + offset) % ranks, tag)
                yield message_call(time + 4, RECEIVE, (rank - offset) % ranks, tag)

    write_run(folder, ranks, events)


def all_to_all(folder, ranks):
    sends = [message_call(4 * peer + 4, SEND, peer, 0) for peer in range(ranks)]
    receives = [message_call(4 * (ranks + peer) + 4, RECEIVE, peer, 0) for peer in range(ranks)]
    write_run(folder, ranks, lambda rank: sends[:rank] + sends[rank + 1:] + receives[:rank] + receives[rank + 1:])


def stray_ends(folder, depth):
    enters = [call_event(0, ENTER, SOLVE)] * depth
    leaves = [call_event(2, LEAVE, SOLVE)] * depth
    write_run(folder, 1, lambda rank: enters + [call_event(1, LEAVE, NEVER_ENTERED)] * 1_000_000 + leaves)


def beside_checkpoints(folder, megabytes, as_tar=False):
    ring(folder, 500_000)
    # Three bytes in four are random, so this shrinks about as little as floating-point data does.
    data = bytearray(os.urandom(megabytes * 1_000_000))
    data[::4] = bytes(len(data) // 4)
    if as_tar:
        member = tarfile.TarInfo("state.bin")
        member.size = len(data)
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w") as archive:
            archive.addfile(member, io.BytesIO(data))
        data = packed.getvalue()
    (folder / "checkpoint0.gz").write_bytes(gzip.compress(data, 1))
    for index in range(1, CHECKPOINTS):
        os.link(folder / "checkpoint0.gz", folder / f"checkpoint{index}.gz")


def packed_ring(folder, ranks):
    ring(folder / "run", 5 * ranks, ranks)
    subprocess.run(["tar", "-czf", "run.tar.gz", "--remove-files", "run"], cwd=folder, check=True)


CASES = [
    ("Ring of {} messages, one tag", [500_000, 5_000_000], ring),
    ("Ring of {} messages, the step as tag", [500_000, 5_000_000], lambda *both: ring(*both, tag_of=int)),
    ("Ring of 500,000 beside 30 gzipped files of {} MB", [5, 50], beside_checkpoints),
    ("Ring of 500,000 beside 30 gzipped tars of {} MB", [5, 50], lambda *both: beside_checkpoints(*both, as_tar=True)),
    ("One all-to-all on {} ranks", [1295, 4096], all_to_all),
    ("A million stray ends under {} open calls", [900, 9000], stray_ends),
    ("{} ranks in a folder", [10_000, 100_000], lambda folder, ranks: ring(folder, 5 * ranks, ranks)),
    ("{} ranks in a .tar.gz", [10_000, 100_000], packed_ring),
    ("Exchange of {} messages with six neighbours", [500_000, 5_000_000], halo),
]


def measure(program, folder):
    seconds = []
    kibibytes = []
    for _ in range(3):
        command = ["/usr/bin/time", "-f", "%U %S %M", program, "summary", "--json", folder]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode != 0:
            return "refused | "
        assert json.loads(done.stdout)["intervals"] > 0
        user, system, peak = done.stderr.splitlines()[-1].split()
        seconds.append(float(user) + float(system))
        kibibytes.append(int(peak))
    return f"{statistics.median(seconds):.2f} | {statistics.median(kibibytes) / 1024:.0f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("programs", nargs="+")
    parser.add_argument("--only", default="", help="only the cases whose titles hold these words")
    arguments = parser.parse_args()
    print("| Input |" + " CPU, s | Peak MiB |" * len(arguments.programs))
    print("|---|" + "---|---|" * len(arguments.programs))
    for index, (pattern, sizes, make) in enumerate(CASES):
        for size in sizes:
            title = pattern.format(f"{size:,}")
            if arguments.only not in title:
                continue
            folder = arguments.folder / f"{index}-{size}"
            if not folder.exists():
                make(folder, size)
            figures = " | ".join(measure(program, folder) for program in arguments.programs)
            print(f"| {title} | {figures} |", flush=True)


main()
