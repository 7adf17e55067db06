"""Mutates the algorithms' headers, runs the simulator's tests on each mutant, and lists the survivors.

It exits with 1 unless survivors.toml gives a reason for each survivor, and for nothing else.
"""

import argparse
import os
import sys
import tempfile
import tomllib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mutation.mutants import Mutant, find
from mutation.suites import NO_MUTANT, SUBJECTS, build, failing_test

REASONS = Path(__file__).with_name("survivors.toml")


def name_of(mutant: Mutant) -> str:
    """As survivors.toml has it: with no line, which would change with every edit."""
    return f"{mutant.header.name} {mutant.function}: {mutant.change}"


def excused_names() -> Counter[str]:
    return Counter(
        f"{header} {mutant}"
        for header, excuses in tomllib.loads(REASONS.read_text()).items()
        for excuse in excuses
        for mutant in excuse["mutants"]
    )


def is_at(mutant: Mutant, place: str) -> bool:
    return place in (mutant.header.name, f"{mutant.header.name}:{mutant.line}")


def hunt(programs: Path, chosen: dict[int, Mutant], jobs: int) -> list[Mutant]:
    """Returns the survivors."""
    with tempfile.TemporaryDirectory() as outputs, ThreadPoolExecutor(jobs) as pool:
        subjects = sorted({subject for mutant in chosen.values() for subject in SUBJECTS[mutant.header]})
        if broken := failing_test(programs, NO_MUTANT, subjects, Path(outputs)):
            sys.exit(f"mutate: {broken} fails with no mutant")

        def try_one(number: int) -> str | None:
            return failing_test(programs, number, SUBJECTS[chosen[number].header], Path(outputs))

        survivors = []
        for (number, mutant), killer in zip(chosen.items(), pool.map(try_one, chosen), strict=True):
            print(f"{number:4} {mutant}\n       {f'killed by {killer}' if killer else 'SURVIVED'}", flush=True)
            if not killer:
                survivors.append(mutant)
        return survivors


def report(tried: list[Mutant], survivors: list[Mutant], untried: list[Mutant]) -> bool:
    """Returns whether the reasons fit."""
    alive = Counter(map(name_of, survivors))
    unexplained = alive - excused_names()
    outdated = excused_names() - alive - Counter(map(name_of, untried))
    for name in unexplained.elements():
        print(f"survives with no reason: {name}")
    for name in outdated.elements():
        print(f"has a reason, but is no survivor: {name}")
    print(f"{len(tried)} mutants: {len(tried) - len(survivors)} killed, {unexplained.total()} unexplained")
    return not unexplained and not outdated


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/mutate", description=__doc__)
    parser.add_argument("places", nargs="*", metavar="HEADER[:LINE]", help="only the mutants there, as in gate.h:92")
    parser.add_argument("--list", action="store_true", help="name the mutants, and run nothing")
    parser.add_argument("--jobs", type=int, default=os.process_cpu_count(), help="mutants to try at once")
    parser.add_argument("--copy", type=Path, help="build in this folder, and keep it for the next run")
    args = parser.parse_args()

    numbered = dict(enumerate(mutant for header in SUBJECTS for mutant in find(header)))
    for place in args.places:
        if not any(is_at(mutant, place) for mutant in numbered.values()):
            parser.error(f"there is no mutant at {place}: see --list")
    chosen = {n: each for n, each in numbered.items() if not args.places or any(is_at(each, at) for at in args.places)}
    if args.list:
        print(*chosen.values(), sep="\n")
        return 0

    with tempfile.TemporaryDirectory() as scratch:
        survivors = hunt(build(numbered, (args.copy or Path(scratch)).resolve()), chosen, args.jobs)
    untried = [each for number, each in numbered.items() if number not in chosen]
    return 0 if report(list(chosen.values()), survivors, untried) else 1


sys.exit(main())
