"""Each job, once. Programs, commands and pages call the same function."""
