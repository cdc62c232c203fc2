"""All that is drawn for any lesson: cards, panels, golf and the bug hunt."""
