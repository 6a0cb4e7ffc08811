"""Reads and rewrites the numbers of kTuning. The header is the only list of them."""

import re
from collections import Counter
from collections.abc import Sequence

START = "inline constexpr Tuning kTuning"
MEMBER = re.compile(r"(\.(\w+) = )([-+.\de]+)f?(?=\s*[,}])")


def read_constants(header: str) -> dict[str, float]:
    """In the order of the struct. A name that each round has gets its number, as in `reach.2`."""
    members = MEMBER.findall(header[header.index(START) :])
    totals = Counter(name for _, name, _ in members)
    seen: Counter[str] = Counter()
    constants = {}
    for _, name, number in members:
        seen[name] += 1
        constants[f"{name}.{seen[name]}" if totals[name] > 1 else name] = float(number)
    return constants


def literal(value: float) -> str:
    digits = f"{value:.6g}"
    return digits if digits.isdigit() else digits + "f"


def with_constants(header: str, values: Sequence[float]) -> str:
    start, literals = header.index(START), map(literal, values)
    return header[:start] + MEMBER.sub(lambda member: member[1] + next(literals), header[start:])
