"""The competence grid as a picture."""

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from cwm.storage.outputs import Output
from cwm.storage.pictures import save
from cwm.synthesis.competence import Grid


def draw(grid: Grid, output: Output, title: str) -> None:
    rows = list(dict.fromkeys(cell.game for cell in grid.cells))
    columns = list(dict.fromkeys(cell.wording for cell in grid.cells))
    rates = np.reshape([cell.rate.estimate if cell.rate else np.nan for cell in grid.cells], (len(rows), -1))
    figure = Figure((4.4 + 1.2 * len(columns), 1.8 + 0.5 * len(rows)), layout="constrained")
    axes = figure.subplots()
    colours = colormaps["RdBu"].with_extremes(bad="0.85")
    figure.colorbar(axes.imshow(rates, colours, vmin=0, vmax=1, aspect="auto"), label="share accepted")
    for cell in grid.cells:
        x, y, rate = columns.index(cell.wording), rows.index(cell.game), cell.rate
        label = f"{cell.accepted} of {cell.trials}\n[{rate.low:.2f}, {rate.high:.2f}]" if rate else "not run"
        ink = "white" if rate and abs(rate.estimate - 0.5) > 0.3 else "black"
        axes.text(x, y, label, ha="center", va="center", color=ink, size=9)
        if cell in grid.first_breaks:
            axes.add_patch(Rectangle((x - 0.47, y - 0.45), 0.94, 0.9, fill=False, color="gold", lw=2.5))
    axes.set_xticks(range(len(columns)), columns)
    axes.set_yticks(range(len(rows)), rows)
    axes.set_xlabel("wording of the rules")
    figure.suptitle(title, parse_math=False)
    figure.supxlabel("95% intervals. A gold frame marks where a family first breaks.", size=9)
    save(figure, output, dpi=150)
