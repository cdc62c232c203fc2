# For conda users and Binder, which reads a Python version only from `python=`.
# A test keeps the other bounds the same as pyproject.toml's.
name: lessons
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - anywidget>=0.11,<0.12
  - babel>=2.14
  - beautifulsoup4>=4.13.3
  - ipyevents>=2.0.4,<2.1
  - ipykernel>=6.17.1,!=7.0.1,<8
  - ipython>=7.34
  - ipywidgets>=7.7.1,<8.2
  - jinja2>=3.1
  - jupyter_core>=5.1
  - jupyter_server>=2.4
  - jupyterlab>=4.4,<5
  - loky>=3.4
  - markdown-it-py>=2.2
  - nbformat>=5.3
  - nbval>=0.11,<0.12
  - openpyxl>=3.1
  - platformdirs>=3
  - psutil>=5.9.4
  - pytest>=8.3
  - pytest-xdist>=3.6.1
  - rich>=13
  - traitlets>=5.7.1
  - pip
  - pip:
      - -e .
