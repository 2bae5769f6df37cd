"""Draw the figures in the report that fit.py writes.

python benchmarks/chart.py report.json > docs/accuracy.svg
"""

import json
import sys
from pathlib import Path

PANELS = {"issues": "GitHub issues", "commits": "Commit subjects"}
OURS, BASELINE = "#2a6fdb", "#a3abb5"
PIXELS_PER_POINT = 2.1


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" {style}>{words}</text>'


def bar(x: float, y: float, value: float, colour: str) -> str:
    width = round(value * PIXELS_PER_POINT)
    return f'<rect x="{x}" y="{y}" width="{width}" height="15" fill="{colour}"/>' + text(
        x + width + 5, y + 12, f"{value:.0f}%"
    )


def panel(left: int, title: str, figures: dict) -> list[str]:
    shapes = [text(left, 24, f"{title} ({figures['tasks']} tasks)", 'font-weight="bold"')]
    for row, depth in enumerate(figures["file_at"]):
        top = 40 + 44 * row
        shapes += [
            text(left, top + 20, f"file in first {depth}"),
            bar(left + 105, top, figures["file_at"][depth], OURS),
        ]
        shapes.append(bar(left + 105, top + 17, figures["bm25_file_at"][depth], BASELINE))
    return [*shapes, text(left, 184, "edit site sent"), bar(left + 105, 172, figures["edit_site"], OURS)]


def main(report: Path) -> None:
    groups = json.loads(report.read_text())["with_vectors"]
    print('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 740 230" font-family="sans-serif" font-size="13">')
    print('<rect width="740" height="230" fill="white"/>')
    for number, (group, title) in enumerate(PANELS.items()):
        print(*panel(15 + 365 * number, title, groups[group]), sep="\n")
    print(text(120, 217, "■ ctxroute", f'fill="{OURS}"'), text(210, 217, "■ plain BM25", 'fill="#6b7480"'), "</svg>")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
