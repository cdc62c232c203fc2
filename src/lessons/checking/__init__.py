"""What an exercise is, and how an answer is run and judged. It knows no lesson and no page."""
