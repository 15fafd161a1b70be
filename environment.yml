# In this directory: conda env create && conda activate heldout && heldout serve
name: heldout
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.15
  - pip
  - pip:
      # From PyPI, because conda-forge's builds of most of these are older than Heldout needs.
      # pyproject.toml has the minimum versions and the other dependencies.
      - jupyterlab
      - ipywidgets
      - voila
      - matplotlib
      - numpy
      - scikit-learn
      - pytest
      - -e .[test]
