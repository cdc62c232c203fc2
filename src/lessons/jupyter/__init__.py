"""What the course adds to Jupyter itself: its settings, and the start of each kernel."""
