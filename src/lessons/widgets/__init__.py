"""What the three games share in the browser."""
