"""The pytest plugin that grades notebooks, and the gradebook and reports that it writes."""
