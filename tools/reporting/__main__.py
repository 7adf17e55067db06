"""Rewrites the tables and plots of the docs, from new results or from those in docs/performance/."""

import argparse
import re
import sys
from pathlib import Path

from reporting.results import ReportError, Results
from reporting.tables import all_tables

ROOT = Path(__file__).parents[2]
KEPT = ROOT / "docs/performance"
PAGES = (ROOT / "README.md", ROOT / "docs/performance.md")
PLACE = re.compile(r"^(<!-- report: (\w+) -->\n).*?^(<!-- end -->)", re.MULTILINE | re.DOTALL)


def report(runs: list[Path], check: bool) -> int:
    results = {kind: Results.load(path) for kind in ("gpu", "host") if (path := KEPT / f"{kind}.json").exists()}
    for run in map(Results.of_run, runs):
        results["gpu" if "gpu" in run.context else "host"] = run
    tables = all_tables(results["gpu"], results["host"])

    texts = {page: PLACE.sub(lambda at: f"{at[1]}\n{tables[at[2]]}\n\n{at[3]}", page.read_text()) for page in PAGES}
    texts |= {KEPT / f"{kind}.json": each.text() for kind, each in results.items()}
    if check:
        stale = [path for path, text in texts.items() if path.read_text() != text]
        for path in stale:
            print(f"report: {path.relative_to(ROOT)} does not show these results", file=sys.stderr)
        return 1 if stale else 0

    from reporting.plots import draw_all  # Loading matplotlib takes longer than all the rest.

    draw_all(KEPT, results["gpu"], results["host"])
    for path, text in texts.items():
        path.write_text(text)
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/report", description=__doc__)
    parser.add_argument("runs", nargs="*", type=Path, metavar="JSON", help="the --benchmark_out of bench or host_bench")
    parser.add_argument("--check", action="store_true", help="write nothing, and exit with 1 if a table would change")
    arguments = parser.parse_args()
    try:
        return report(arguments.runs, arguments.check)
    except (ReportError, OSError) as error:
        print(f"report: {error}", file=sys.stderr)
        return 2


sys.exit(main())
