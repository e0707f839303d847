"""The kinds of output that are plots. Each file names its kind in its metadata."""

import re
import zlib
from collections.abc import Container
from contextlib import suppress
from functools import partial
from io import BytesIO
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from cwm.storage.kinds import content_of
from cwm.storage.outputs import Kind, Output

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: How Matplotlib opens a file. A document that includes the plot, or an editor that saves it, opens otherwise.
_OPENINGS = {
    ".png": b"\x89PNG\r\n",
    ".svg": b'<?xml version="1.0" encoding="utf-8" standalone="no"?>\n<!DOCTYPE svg',
    ".pdf": b"%PDF-1.4\n%\xac\xdc \xab\xba\n",
}


class _Look(NamedTuple):
    """What tells a plot from before they were stamped: in SVG and PDF a label, and in PNG all the rest."""

    #: A regular expression.
    label: bytes
    dpi: int
    widths: Container[int]
    heights: Container[int]
    ink: str


def save(figure: "Figure", output: Output, dpi: int = 120) -> None:
    """Write a figure in the format of the file's extension."""
    import matplotlib as mpl

    picture, metadata = BytesIO(), {"Creator": _stamp(output.kind.name)}
    with mpl.rc_context({"pdf.fonttype": 42}):  # journals refuse the default, Type 3
        figure.savefig(picture, format=output.suffix[1:], dpi=dpi, metadata=metadata)
    output.write(picture.getvalue())


def _stamp(name: str) -> str:
    return f"cwm, as {name}"


def _plot(name: str, look: _Look) -> Kind:
    return Kind(name, partial(_is_plot, name, look), _OPENINGS)


def _is_plot(name: str, look: _Look, file: BinaryIO) -> bool:
    content = content_of(file)
    if not content.startswith(tuple(_OPENINGS.values())):
        return False
    if _stamp("").encode() in content:
        return _stamp(name).encode() in content
    with suppress(OSError, ValueError, zlib.error):  # it is damaged
        if content.startswith(_OPENINGS[".png"]):
            return _has_look(content, look)
        return re.search(look.label, _lettering(content)) is not None
    return False


def _lettering(drawing: bytes) -> bytes:
    """The labels of a plot, run together. An SVG has them as comments, and a PDF as strings on its page."""
    if drawing.startswith(_OPENINGS[".svg"]):
        return b"".join(re.findall(rb"<!-- (.*) -->", drawing))
    page = zlib.decompressobj().decompress(drawing.partition(b"stream\n")[2], 1 << 24)
    return b"".join(re.findall(rb"\(((?:\\.|[^\\)])*)\)", page)).translate(None, b"\0\\")


def _has_look(png: bytes, look: _Look) -> bool:
    from PIL import ImageColor
    from PIL.PngImagePlugin import PngImageFile

    image = PngImageFile(BytesIO(png))
    return (
        image.info.get("Software", "").startswith("Matplotlib")
        and round(image.info.get("dpi", [0])[0]) == look.dpi
        and image.width in look.widths
        and image.height in look.heights
        and ImageColor.getcolor(look.ink, "RGBA") in (colour for _, colour in image.getcolors(1 << 20) or ())
    )


def _sizes(least: int, step: int) -> set[int]:
    """Those of a figure that grows with what it shows. Matplotlib may round one down by a pixel."""
    return {least + step * count - lost for count in range(1000) for lost in (0, 1)}


STRENGTH_PLOT = _plot(
    "a plot of play costs", _Look(b"play cost, in points a game", 120, {840}, _sizes(564, 24), "#1f77b4")
)
DANGER_PLOT = _plot("a plot of danger", _Look(b"random games in the gate, N", 120, {840}, {576}, "#0072b2"))
EXPERIMENT_PLOT = _plot(
    "the plot of an experiment",
    _Look(b"ours(.{1,40}, )?paper", 120, {768, *_sizes(1104, 552)}, {576}, "#0072b2"),
)
HEAT_MAP = _plot(
    "a heat map of competence",
    _Look(b"A gold frame marks where a family", 150, _sizes(840, 180), _sizes(345, 75), "#67001f"),
)
