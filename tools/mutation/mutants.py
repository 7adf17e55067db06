"""Finds the mutants of a header, and plants them all in one copy of it.

Each expression that has a mutant becomes `is_live(N) ? mutant : expression`, so one build serves for all. These are the
mutant schemata of Untch, Offutt and Harrold (1993).
"""

import json
import re
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

RULES = Path(__file__).with_name("rules.yml")

# The parser knows no macros, and a comment could not be moved onto one line with the code after it.
NOT_CODE = re.compile(r"//.*|WARPRING_(HOST_DEVICE|NO_UNROLL)")

# These size the memory, or set a queue up for a test.
NOT_THE_ALGORITHM = re.compile(r"\w*bytes|shift_for|stride_for|plane|wrap_after|start_at|prepare|assign")


@dataclass(frozen=True)
class Mutant:
    header: Path
    line: int
    function: str
    span: range
    before: str
    after: str

    @property
    def change(self) -> str:
        return f"{self.before}  ->  {self.after}"

    def __str__(self) -> str:
        return f"{self.header.name}:{self.line} in {self.function}: {self.change}"


def code_of(header: Path) -> str:
    """With every character in its place."""
    return NOT_CODE.sub(lambda found: " " * len(found[0]), header.read_text())


def span_of(match: Any) -> range:
    return range(match["range"]["byteOffset"]["start"], match["range"]["byteOffset"]["end"])


def on_one_line(code: str) -> str:
    return " ".join(code.split())


def find(header: Path) -> list[Mutant]:
    command = ["ast-grep", "scan", "--stdin", "--json", "--rule", str(RULES)]
    # Nor does it know `typename` in an expression.
    found_json = subprocess.check_output(command, input=code_of(header).replace("typename S", "typename_S"), text=True)
    matches = json.loads(found_json.replace("typename_S", "typename S"))

    def around(match: Any, rule: str) -> list[Any]:
        return [other for other in matches if other["ruleId"] == rule and span_of(match).start in span_of(other)]

    found = []
    for match in matches:
        if "replacement" not in match or around(match, "constant"):
            continue
        names = [function["metaVariables"]["single"]["NAME"]["text"] for function in around(match, "function")]
        if names and not NOT_THE_ALGORITHM.fullmatch(names[0]):
            line = match["range"]["start"]["line"] + 1
            before, after = on_one_line(match["text"]), on_one_line(match["replacement"])
            found.append(Mutant(header, line, names[0], span_of(match), before, after))
    return sorted(found, key=lambda each: (each.span.start, -len(each.span), each.after))


def planted(header: Path, numbered: dict[int, Mutant]) -> str:
    """The header with its own mutants among these, which are in the order of `find`. No line moves."""
    opens: defaultdict[int, str] = defaultdict(str)
    closes: defaultdict[int, str] = defaultdict(str)
    for number, mutant in numbered.items():
        if mutant.header == header:
            cast = "void" if mutant.after == "void()" else ""
            opens[mutant.span.start] += f"(::warpring::mutation::is_live({number}) ? ({mutant.after}) : {cast}("
            closes[mutant.span.stop] += "))"
    return "".join(closes[at] + opens[at] + character for at, character in enumerate(code_of(header)))
