"""`make site`: the README, the notebooks and the manual as static pages, with the stored outputs."""

project = html_title = "detoxis-mtl"
extensions = ["myst_nb", "sphinx_external_toc"]
external_toc_path = "docs/site/contents.yml"
include_patterns = ["*.md", "notebooks/*.ipynb", "docs/*.md", "data/README.md"]
exclude_patterns = [".*", "out", "results", "models", "data/raw"]

nb_execution_mode = "off"
nb_merge_streams = True
myst_heading_anchors = 3
myst_update_mathjax = False

html_theme = "sphinx_book_theme"
html_context = {"default_mode": "light"}  # as the figures are
html_theme_options = {"footer_content_items": [], "navbar_persistent": [], "secondary_sidebar_items": []}
html_static_path = ["site.css"]
html_css_files = ["site.css"]
highlight_language = "none"  # a block that names no language holds commands or a listing, not Python
