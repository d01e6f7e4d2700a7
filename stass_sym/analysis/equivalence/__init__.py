"""Whether two measures, or a measure and a program, are the same or rank alike."""
