"""The teacher's tools: writing a lesson, grading a class, the website and the command line."""
