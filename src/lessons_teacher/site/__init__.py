"""Builds the course as a static JupyterLite website."""

from pathlib import Path

from lessons.jupyter.rendering import add_templates

add_templates("web-site", Path(__file__).with_name("templates"))  # No lesson can have that name.
