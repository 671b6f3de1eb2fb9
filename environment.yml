# Python comes from conda-forge. The libraries are declared once, in pyproject.toml, so pip installs those.
name: detoxis-mtl
channels:
  - conda-forge
dependencies:
  - python=3.14
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .[test]
