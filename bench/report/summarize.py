#!/usr/bin/env python3
"""Prints a Markdown table for each class in the benchmark's reports, and draws a chart.

bench/report/summarize.py --chart=speed.svg plain.csv inference.csv
"""

import argparse
import csv
import dataclasses
import html
import math
import pathlib
import statistics
import sys

# The chart's axis is in powers of two, and a ratio beyond it is drawn at its end.
LEAST_POWER, MOST_POWER = -1, 3
LEFT, POWER_WIDTH, ROW_HEIGHT = 140, 140, 26


@dataclasses.dataclass
class Result:
    product: str
    us: float
    peer_us: float
    ratio: float
    floor_us: float


def class_of(row: dict[str, str]) -> str:
    if row["class"] == "grouped":
        return "grouped"
    if row["dtype"] in ("int4", "int8w", "mxfp4"):
        return "packed weights"
    if row["dtype"].startswith(("e4m3", "e5m2", "i8")):
        return "FP8 and i8"
    if row["precision"] == "fast":
        return "fast f32"
    return row["class"] if row["gate"] in ("", "none") else "gated"


def product_of(row: dict[str, str]) -> str:
    batch = "" if row["batch"] == "1" else f"{row['batch']} of "
    layout = "".join("t" if row[side] == "1" else "n" for side in ("trans_a", "trans_b"))
    words = [row[word] for word in ("dtype", "group", "scaling", "gate")]
    shown = [word for word in words if word not in ("", "none", "bf16")]
    return " ".join([f"{batch}{row['m']}x{row['n']}x{row['k']}", layout, *shown])


def read(path: str, classes: dict[str, list[Result]]) -> None:
    with open(path, encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            if row["chosen"] == "0":
                continue
            if row["status"] != "ok" or not row["ratio"] or float(row["peer_error"]) > 1:
                print(f"{product_of(row)} has no ratio of right results", file=sys.stderr)
                continue
            figures = [float(row[name]) for name in ("us", "peer_us", "ratio", "floor_us")]
            if not all(0 < figure < math.inf for figure in figures):
                raise ValueError(f"{product_of(row)} has a figure that is not positive")
            classes.setdefault(class_of(row), []).append(Result(product_of(row), *figures))


def mean(results: list[Result]) -> float:
    return statistics.geometric_mean(result.ratio for result in results)


def table(name: str, results: list[Result]) -> str:
    lines = [
        f"### {html.escape(name)}: {mean(results):.2f}x\n",
        "| Product | Weft, µs | Peer, µs | Ratio | Floor, µs |",
        "|---|--:|--:|--:|--:|",
    ]
    for r in sorted(results, key=lambda result: result.ratio):
        product = html.escape(r.product).replace("|", "&#124;")
        lines.append(
            f"| {product} | {r.us:.1f} | {r.peer_us:.1f} | {r.ratio:.2f} | {r.floor_us:.1f} |"
        )
    return "\n".join(lines)


def chart(classes: dict[str, list[Result]]) -> str:
    def x(ratio: float) -> int:
        power = min(max(math.log2(ratio), LEAST_POWER), MOST_POWER)
        return LEFT + round((power - LEAST_POWER) * POWER_WIDTH)

    bottom = ROW_HEIGHT * (len(classes) + 1)
    size = f'width="{x(math.inf) + 30}" height="{bottom + 46}"'
    caption = "Speed over the peer: a dot for each product, and a bar at the geometric mean"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{LEFT}" y="{bottom + 38}">{caption}</text>',
    ]
    for ratio in (2.0**power for power in range(LEAST_POWER, MOST_POWER + 1)):
        stroke = "black" if ratio == 1 else "lightgray"
        parts.append(f'<path d="M{x(ratio)} 10V{bottom}" stroke="{stroke}"/>')
        parts.append(f'<text x="{x(ratio) - 8}" y="{bottom + 16}">{ratio:g}x</text>')
    for index, (name, results) in enumerate(classes.items(), 1):
        y = ROW_HEIGHT * index
        parts.append(f'<text x="10" y="{y + 4}">{html.escape(name)}</text>')
        for r in results:
            fill = "steelblue" if r.ratio >= 1 else "darkorange"
            parts.append(f'<circle cx="{x(r.ratio)}" cy="{y}" r="4" fill="{fill}" opacity=".7"/>')
        parts.append(f'<path d="M{x(mean(results))} {y - 9}v18" stroke="black" stroke-width="2"/>')
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chart", type=pathlib.Path, help="the SVG file to write")
    parser.add_argument("reports", nargs="+", help="what --report wrote")
    arguments = parser.parse_args()
    classes: dict[str, list[Result]] = {}
    for path in arguments.reports:
        try:
            read(path, classes)
        except KeyError as column:
            sys.exit(f"{path} is no report: it lacks the column {column}")
        except (OSError, TypeError, ValueError) as error:
            sys.exit(f"{path} cannot be read as a report: {error}")
    if not classes:
        sys.exit("no product has a ratio, which takes a GPU and the vendor's library")
    print("\n\n".join(table(name, results) for name, results in classes.items()))
    if arguments.chart:
        try:
            arguments.chart.write_text(chart(classes), encoding="utf-8")
        except OSError as error:
            sys.exit(f"the chart cannot be written: {error}")


if __name__ == "__main__":
    main()
