"""Small log-log plots side by side, as SVG."""
import math
from collections.abc import Mapping, Sequence

Points = Sequence[tuple[float, float]]
PANEL_WIDTH, PANEL_HEIGHT, MARGIN = 240, 200, 48


def decades(values: Sequence[float]) -> range:
    return range(math.floor(math.log10(min(values))), math.ceil(math.log10(max(values))) + 1)


def label(decade: int) -> str:
    return f"{10 ** (decade % 3)}{'kM'[decade // 3 - 1]}" if decade >= 3 else f"{10.0 ** decade:g}"


def panel(x_name: str, y_name: str, points: Points) -> str:
    across, up = decades([x for x, _ in points]), decades([y for _, y in points])
    right, top, bottom = PANEL_WIDTH - 16, 28, PANEL_HEIGHT - 40

    def place(log_x: float, log_y: float) -> tuple[int, int]:
        x = MARGIN + (right - MARGIN) * (log_x - across[0]) / (len(across) - 1)
        return round(x), round(bottom - (bottom - top) * (log_y - up[0]) / (len(up) - 1))

    parts = [f'<text x="{MARGIN}" y="16" font-weight="bold">{y_name}</text>']
    parts += [f'<text x="{(MARGIN + right) // 2}" y="{bottom + 32}" text-anchor="middle">{x_name}</text>']
    for decade in across:
        x = place(decade, up[0])[0]
        parts += [f'<path d="M{x} {top}V{bottom}" stroke="#ddd"/>']
        parts += [f'<text x="{x}" y="{bottom + 15}" text-anchor="middle">{label(decade)}</text>']
    for decade in up:
        y = place(across[0], decade)[1]
        parts += [f'<path d="M{MARGIN} {y}H{right}" stroke="#ddd"/>']
        parts += [f'<text x="{MARGIN - 5}" y="{y + 4}" text-anchor="end">{label(decade)}</text>']
    placed = [place(math.log10(x), math.log10(y)) for x, y in points]
    parts += [f'<polyline points="{" ".join(f"{x},{y}" for x, y in placed)}" fill="none" stroke="#0072b2"/>']
    return "\n".join(parts + [f'<circle cx="{x}" cy="{y}" r="3" fill="#0072b2"/>' for x, y in placed])


def plot_curves(curves: Mapping[tuple[str, str], Points]) -> str:
    """The keys name the two axes."""
    size = f'width="{PANEL_WIDTH * len(curves)}" height="{PANEL_HEIGHT}"'
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="11">']
    parts += [f'<rect {size} fill="white"/>']
    for index, (names, points) in enumerate(curves.items()):
        parts += [f'<g transform="translate({index * PANEL_WIDTH})">', panel(*names, points), "</g>"]
    return "\n".join([*parts, "</svg>\n"])
