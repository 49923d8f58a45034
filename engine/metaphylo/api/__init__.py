"""Each job, once: from arguments to a `Result` with its notes and provenance.

The commands and the pages call these modules. `python` gives the same jobs to programs.
"""
