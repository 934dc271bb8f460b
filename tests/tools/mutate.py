#!/usr/bin/env python3
"""Seeds one mistake at a time into correct CUDA programs, and counts those that warpwatch calls wrong.

Each line of LIST is a name, and then what `warpwatch run` is to be given: the file with main() first. Mutants are
made only from lines that run. A mutant "changes the result" if the bytes that it copies back to the host, or its exit
status, differ from the original's. One line of CSV is printed for each.
"""

import argparse
import csv
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PRELUDE = r"""
#pragma once
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#define srand(seed) srand(1)
inline dim3 ww_scaled(dim3 extent, int times, int less) { extent.x = extent.x * times / 2 - less; return extent; }
inline cudaError_t ww_copy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    const cudaError_t status = cudaMemcpy(to, from, bytes, kind);
    unsigned long long hash = status;
    for (size_t i = 0; kind == cudaMemcpyDeviceToHost && status == cudaSuccess && i < bytes; ++i)
        hash = hash * 1099511628211ULL + ((const unsigned char*)to)[i];
    if (kind == cudaMemcpyDeviceToHost) fprintf(stderr, "\ncopied back %llx\n", hash);
    return status;
}
#define cudaMemcpy ww_copy
"""

BLOCK_START = r"(?:blockIdx\.([xy]) *\* *blockDim\.[xy]|blockDim\.[xy] *\* *blockIdx\.([xy]))"
ARGUMENT = r"((?:[^,()<>]|\([^()]*\))+)"
LAUNCH = f"<<<{ARGUMENT},{ARGUMENT}(,[^>]*)?>>>"

# The sort of mistake, whether it is made in a kernel, what is looked for in a line, and what that becomes.
OPERATORS = [
    ("barrier", True, r"\b(__syncthreads\(\)|cg::sync\(\w+\)|\w+\.sync\(\));", ";"),
    ("atomic", True, r"^(\s*(?:if \(.*\) )?)atomicAdd\(([^,]+), *(.*)\);", r"\1*(\2) += \3;"),
    ("guard", True, r"\bif *\( *\w+ *< *\w+ *\)", "if (true)"),
    ("guard", True, r"\bif *\(\(? *\w+ *< *\w+ *\)? *&& *\(? *\w+ *< *\w+ *\)?\)", "if (true)"),
    ("guard", True, r"\bif *\( *\w+ *>= *\w+ *\)", "if (false)"),
    ("memset", False, r"\bcudaMemset\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)", "cudaError_t()"),
    ("memset", False, r"\bcudaMemcpy\((?:[^()]|\([^()]*\))*cudaMemcpyHostToDevice *\)", "cudaError_t()"),
    ("index", True, BLOCK_START, r"blockIdx.\1\2 + blockDim.\1\2"),
    ("index", True, BLOCK_START, r"blockIdx.\1\2 * gridDim.\1\2"),
    ("index", True, BLOCK_START, "0"),
    (
        "index",
        True,
        r"^(\s*(?:const +)?(?:u?int|unsigned|size_t)\b[^;(]*= [^;\[]*threadIdx\.x[^;,\[]*);",
        r"\1 + 1;",
    ),
    ("launch", False, LAUNCH, r"<<<\2, \1\3>>>"),
    ("launch", False, LAUNCH, r"<<<ww_scaled(\1, 2, 1), \2\3>>>"),
    ("launch", False, LAUNCH, r"<<<\1, ww_scaled(\2, 1, 0)\3>>>"),
    ("launch", False, LAUNCH, r"<<<\1, ww_scaled(\2, 4, 0)\3>>>"),
]


def run(warpwatch, words, edit=None):
    """Returns the report and the result of a copy of the program, or None if it gives no report."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(words[0]).parent
        copy = Path(scratch) / "program"
        shutil.copytree(folder, copy)
        (copy / "ww_prelude.h").write_text(PRELUDE)
        if edit:
            name, number, text = edit
            lines = (copy / name).read_text(errors="replace").split("\n")
            lines[number - 1] = text
            (copy / name).write_text("\n".join(lines))
        own = [str(copy / Path(word).name) if Path(word).parent == folder else word for word in words]
        command = [
            warpwatch,
            "run",
            "--backend",
            "sim",
            "--values",
            "off",
            "--keep",
            "1",
            "--timeout",
            "10",
            "--json",
            f"--nvcc=-include {copy}/ww_prelude.h",
            *own,
        ]
        try:
            ran = subprocess.run(
                command, capture_output=True, text=True, errors="replace", timeout=120, cwd=scratch
            )
            return json.loads(ran.stdout), (ran.returncode, re.findall(r"copied back (\w+)", ran.stderr))
        except (subprocess.TimeoutExpired, ValueError):
            return None


def mistakes_in(report):
    return {(one["kind"], one["line"]) for one in report["findings"] if one["severity"] == "wrong"}


def edits_of(words, report):
    """Every (sort, file, line, text) that the operators make from code that ran."""
    kernels = {re.sub(r"<.*", "", launch["kernel"]).split("::")[-1] for launch in report["launches"]}
    ran = {(Path(line["file"]).name, line["line"]) for launch in report["launches"] for line in launch["lines"]}
    for path in sorted(Path(words[0]).parent.iterdir()):
        if str(path) not in words and path.suffix not in (".cuh", ".h"):
            continue
        lines = path.read_text(errors="replace").split("\n")
        # A function ends at a brace in the first column, and has run if any of its lines is in the report.
        ends = [0, *(number for number, line in enumerate(lines, 1) if line.startswith("}")), len(lines)]
        for start, end in zip(ends, ends[1:]):
            has_run = any((path.name, number) in ran for number in range(start + 1, end + 1))
            for number, line in enumerate(lines[start:end], start + 1):
                if line.lstrip().startswith(("//", "*")):
                    continue
                for sort, in_kernel, pattern, replacement in OPERATORS:
                    text = re.sub(pattern, replacement, line, count=1)
                    is_launched = sort != "launch" or any(kernel in line for kernel in kernels)
                    if text != line and (has_run or not in_kernel) and is_launched:
                        yield sort, path.name, number, text


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("warpwatch")
    parser.add_argument("list", type=Path)
    parser.add_argument("--most", type=int, default=3, help="mutants of each sort in one program")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    programs = {name: words for name, *words in map(str.split, options.list.read_text().splitlines())}
    table = csv.writer(sys.stdout)
    table.writerow(["program", "sort", "file", "line", "changes_result", "found", "text"])

    with ThreadPoolExecutor(options.jobs) as pool:
        originals = dict(zip(programs, pool.map(lambda words: run(options.warpwatch, words), programs.values())))
        mutants = []
        for name, original in originals.items():
            if original is None or mistakes_in(original[0]):
                print(f"{name} is left out: it gives no report, or is not clean", file=sys.stderr)
                continue
            edits = list(edits_of(programs[name], original[0]))
            random.Random(name).shuffle(edits)
            for sort in sorted({edit[0] for edit in edits}):
                mutants += [(name, edit) for edit in edits if edit[0] == sort][: options.most]
        outcomes = pool.map(lambda one: run(options.warpwatch, programs[one[0]], one[1][1:]), mutants)
        for (name, (sort, file, number, text)), outcome in zip(mutants, outcomes):
            changes = int(outcome[1] != originals[name][1]) if outcome else "no report"
            found = " ".join(sorted({kind for kind, _ in mistakes_in(outcome[0])})) if outcome else ""
            table.writerow([name, sort, file, number, changes, found, text.strip()])
            sys.stdout.flush()


if __name__ == "__main__":
    main()
