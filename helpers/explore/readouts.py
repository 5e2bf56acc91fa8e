"""Live text above a slider's panels. Pillow sets it, since Matplotlib is slow at new text."""

import re

import numpy as np
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

from helpers.plots.style import DENSITY, SCREEN_DPI, STYLE

_SIZE = round(STYLE["font.size"] / 72 * SCREEN_DPI * DENSITY)  # pixels
_LINE = round(1.35 * _SIZE)
_MARGIN = _SIZE // 2


def height(texts: list[str]) -> int:
    """The pixels that these readouts need at the top of the picture."""
    return max((_MARGIN + _LINE * len(text.split("\n")) for text in texts), default=0)


def write(pixels: memoryview, texts: list[str], spans: list[tuple[float, float]]) -> None:
    """Write each text about its span's centre, smaller if it would be wider than the span."""
    picture = np.asarray(pixels)
    for text, (centre, room) in zip(texts, spans, strict=True):
        with_minus_signs = re.sub(r"(?<!\w)-(?=\.?\d)", "−", text)
        for row, line in enumerate(with_minus_signs.split("\n")):
            size = _SIZE
            while (ink := _set_line(line, size)).shape[1] > room - _MARGIN and size > 1:
                size -= 1
            top, left = _MARGIN + row * _LINE, round(centre - ink.shape[1] / 2)
            for channel in range(3):
                paper = picture[top : top + _LINE, left : left + ink.shape[1], channel]
                np.minimum(paper, ink, out=paper)


def _set_line(line: str, size: int) -> np.ndarray:
    """Grey levels of a line of text."""
    font = ImageFont.truetype(findfont("DejaVu Sans"), size, layout_engine=ImageFont.Layout.BASIC)
    ink = Image.new("L", (round(font.getlength(line)) + 4, _LINE), 255)
    ImageDraw.Draw(ink).text((2, _SIZE), line, font=font, fill=0, anchor="ls")
    return np.asarray(ink)
