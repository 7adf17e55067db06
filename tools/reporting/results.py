"""One run of a benchmark program: its medians, and how they were measured."""

import json
from dataclasses import dataclass
from pathlib import Path

CONTEXT = ("command", "gpu", "nvcc", "compiler", "num_cpus", "mhz_per_cpu")
FIGURES = ("items_per_second", "bytes_per_second", "each", "registers", "visits_per_vertex")
FIGURES_OF_SAMPLES = ("best", "worst", "p50", "p99", "p999", "least", "median", "most")
SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}


class ReportError(Exception):
    """Input that the report cannot be made from."""


@dataclass(frozen=True)
class Results:
    context: dict[str, str]
    medians: dict[str, dict[str, float]]

    @classmethod
    def of_run(cls, path: Path) -> "Results":
        """Reads what Google Benchmark's --benchmark_out wrote."""
        medians = {}
        try:
            run = json.loads(path.read_text())
            context = {key: str(run["context"][key]) for key in CONTEXT if key in run["context"]}
            for row in run["benchmarks"]:
                name = row["run_name"].removesuffix("/manual_time")
                if row.get("error_occurred"):
                    raise ReportError(f"{path}: {name} failed: {row['error_message']}")
                if row.get("aggregate_name") == "median":
                    figures = {key: row[key] for key in FIGURES + FIGURES_OF_SAMPLES if key in row}
                    figures["seconds"] = row["real_time"] * SECONDS[row["time_unit"]]
                    medians[name] = {key: float(f"{value:.4g}") for key, value in figures.items()}
        except (ValueError, KeyError, TypeError) as cause:
            raise ReportError(f"{path} is not the JSON of a benchmark: {cause}") from cause
        if not medians:
            raise ReportError(f"{path} has no medians: run with --benchmark_repetitions")
        return cls(context, medians)

    @classmethod
    def load(cls, path: Path) -> "Results":
        return cls(**json.loads(path.read_text()))

    def text(self) -> str:
        """What `load` reads, with a line for each benchmark."""
        rows = ",\n".join(f"  {json.dumps(name)}: {json.dumps(row)}" for name, row in self.medians.items())
        return f'{{"context": {json.dumps(self.context)},\n "medians": {{\n{rows}\n}}}}\n'

    def figure(self, name: str, key: str = "items_per_second") -> float | None:
        return self.medians.get(name, {}).get(key)

    def series(self, prefix: str) -> dict[int, float]:
        """The rate of PREFIX/N for each N."""
        return {
            int(name.rpartition("/")[2]): row["items_per_second"]
            for name, row in self.medians.items()
            if name.rpartition("/")[0] == prefix
        }
