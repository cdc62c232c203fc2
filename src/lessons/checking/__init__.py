"""What an exercise is, how an answer is run safely, and how it is judged and shown."""
