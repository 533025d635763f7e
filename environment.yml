# `conda env create -f environment.yml` gives a whole environment: see docs/installing.md.
name: debias-clr
channels:
  - conda-forge
dependencies:
  - python==3.11.17
  - pytorch-cpu==2.13.0
  - numpy==2.4.6
  - pip==26.2.1
  # What those bring, at the versions of locks/pypi.txt, so that pip replaces none of conda's files.
  - filelock==4.2.0
  - fsspec==2026.9.0
  - jinja2==3.1.6
  - markupsafe==3.0.4
  - mpmath==1.3.0
  - networkx==3.6.1
  - optree==0.20.0
  - packaging==25.0
  - setuptools==81.0.0
  - sympy==1.14.0
  - typing_extensions==4.16.0
  - wheel==0.48.0
  - pip:
      - --constraint locks/pypi.txt
      - --editable .[dev]
