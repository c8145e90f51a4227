"""Checks that each mistake in a file gives one short error with advice, and that its fix compiles.

Usage: check.py CASES COMPILER [FLAG...]

CASES is C++. What comes before the first line that starts with "//!" is common to all. Each such
line starts a case, and is a pattern that the error must match. In a case, «wrong¦right» gives the
mistake and its fix.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

CHOICE = re.compile("«(.*?)¦(.*?)»", re.S)
MOST_LINES = 25


def run(command):
    """Whether it compiled, and what the compiler said."""
    result = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace",
                            env={**os.environ, "LC_ALL": "C"}, check=False)
    return result.returncode == 0, result.stderr


def fault(advice, output):
    """What is wrong with the compiler's answer to a mistake, if anything."""
    errors = re.findall(r"\berror: (.*)", output)
    if len(errors) != 1:
        return f"{len(errors)} errors instead of one"
    if not re.search(advice, errors[0]):
        return "the error lacks the advice"
    if "warning:" in output or len(output.splitlines()) > MOST_LINES:
        return "the error is not short"
    return None


def main(path, *compiler):
    common, *parts = re.split(r"^//! (.*)\n", Path(path).read_text("utf-8"), flags=re.M)
    cases = list(zip(parts[::2], parts[1::2]))
    compiler = [*compiler, "-std=c++20", "-Wall", "-Wextra", "-Wpedantic",
                "-fdiagnostics-color=never"]
    faults = []
    with tempfile.TemporaryDirectory() as folder:
        # Parsing the headers is most of the time, so it is done once. Both compilers look for the
        # result beside a header that is named with -include.
        header, source = Path(folder, "common.h"), Path(folder, "case.cpp")
        header.write_text(common, "utf-8")
        ok, output = run([*compiler, "-Werror", "-x", "c++-header", header, "-o", f"{header}.gch"])
        if not ok:
            return output

        def compile_text(text, *flags):
            source.write_text(text, "utf-8")
            return run([*compiler, *flags, "-fsyntax-only", "-include", header, source])

        for advice, text in cases:
            wrong = CHOICE.sub(r"\1", text)
            _, output = compile_text(wrong)
            if problem := fault(advice, output):
                faults.append(f"{problem} ({advice}):\n{wrong}{output}")
        fixes = (CHOICE.sub(r"\2", text) for _, text in cases)
        ok, output = compile_text(
            "".join(f"namespace case_{at} {{\n{text}}}\n" for at, text in enumerate(fixes)),
            "-Werror")
        if not ok:
            faults.append(f"the fixes do not compile:\n{output}")
    print(f"{len(cases)} cases, {len(faults)} faults")
    return "\n".join(faults) if faults or not cases else None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
