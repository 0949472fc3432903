"""Writes a report.html: one page that needs nothing but itself."""

import base64
import io
import warnings
from pathlib import Path

import jinja2
from matplotlib.figure import Figure

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("genevote.reporting", ""),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)


def write_page(template: str, figures: dict[str, Figure], folder: Path, **values: object) -> None:
    """report.html, and its figures as images beside it."""
    images = {name: png(figure) for name, figure in figures.items()}
    (folder / "figures").mkdir()
    for name, image in images.items():
        (folder / "figures" / f"{name}.png").write_bytes(image)
    encoded = {name: base64.b64encode(image).decode() for name, image in images.items()}
    page = TEMPLATES.get_template(template).render(images=encoded, style=_style(), **values)
    (folder / "report.html").write_text(page, encoding="utf-8")


def png(figure: Figure) -> bytes:
    image = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # the font lacks some scripts' letters
        figure.savefig(image, format="png", metadata={"Software": "genevote"})
    return image.getvalue()


def is_our_png(path: Path) -> bool:
    return b"Software\0genevote" in path.read_bytes()


def _style() -> str:
    """The style block of a data set's report, which every page shares."""
    report = TEMPLATES.get_template("report.html.jinja")
    return "".join(report.blocks["style"](report.new_context()))
