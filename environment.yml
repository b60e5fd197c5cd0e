# From a clone: conda env create -f environment.yml
name: treeschool
channels: [conda-forge, nodefaults]
dependencies:
  - python>=3.11
  - jupyterlab>=4.2
  - ipython>=8.24
  - ipywidgets>=8.1
  - matplotlib>=3.9
  - numpy>=2.0
  - pandas>=2.2.2
  - scikit-learn>=1.6
  - tqdm>=4.66
  - nbgrader>=0.9.5,<0.10
  - pytest
  - nbval
  - pip
  - pip:
      - --editable .[dev,site]
