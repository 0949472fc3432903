"""Writes a report.html: one page that needs nothing but itself."""

import base64
import io
import warnings
from pathlib import Path
from typing import NamedTuple

import jinja2
from matplotlib.figure import Figure

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("genevote.reporting"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)
CSS_DPI = 96
QUICKLY = {"compress_level": 3}


class Image(NamedTuple):
    data: str
    width: int  # in CSS pixels


def write_page(template: str, figures: dict[str, Figure], folder: Path, **values: object) -> None:
    """report.html, and its figures as images beside it."""
    images = {name: png(figure) for name, figure in figures.items()}
    (folder / "figures").mkdir()
    for name, image in images.items():
        (folder / "figures" / f"{name}.png").write_bytes(image)
    shown = {
        name: Image(base64.b64encode(image).decode(), round(CSS_DPI * figures[name].get_figwidth()))
        for name, image in images.items()
    }
    page = TEMPLATES.get_template(template).render(images=shown, **values)
    (folder / "report.html").write_text(page, encoding="utf-8")


def png(figure: Figure) -> bytes:
    image = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # the font lacks some scripts' letters
        figure.savefig(image, format="png", metadata={"Software": "genevote"}, pil_kwargs=QUICKLY)
    return image.getvalue()


def is_our_png(path: Path) -> bool:
    return b"Software\0genevote" in path.read_bytes()
