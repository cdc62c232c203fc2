"""jsonschema can do without this, and the real one costs each Python that the tests start 2 s."""

raise ImportError(__name__)
