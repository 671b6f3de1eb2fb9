"""Copy the README's figure out of notebook 09, so that the two never differ. `make publish` runs this."""

import base64
from pathlib import Path

import nbformat

DOCS = Path(__file__).parent

cells = nbformat.read(DOCS.parent / "notebooks" / "09_results.ipynb", as_version=4).cells
(cell,) = (cell for cell in cells if "headline" in cell.metadata.get("tags", []))
(DOCS / "headline.png").write_bytes(base64.b64decode(cell.outputs[0].data["image/png"]))
