"""All that is drawn for any lesson: cards, the panels that hold games, golf and the bug hunt."""
