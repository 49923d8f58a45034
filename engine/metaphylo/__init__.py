"""Evolutionary trees from metabolic networks. The manual's API page describes these names."""

import lazy_loader

# The names are those of the stub beside this file. Each loads on first use, so that the command
# line starts without NumPy and pandas.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__.remove("__version__")
