"""All that concerns a running notebook: its session, the learner's commands, and the widgets."""
