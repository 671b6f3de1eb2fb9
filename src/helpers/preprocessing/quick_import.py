"""Import ekphrasis's pipeline without NLTK, SciPy and scikit-learn.

They take over a second to load, and ekphrasis loads them only because they share a module with its function for
English contractions. That module is put off until somebody calls the function.
"""

import sys
from importlib import import_module
from types import ModuleType

SLOW_MODULE = "ekphrasis.utils.nlp"

_stand_in = ModuleType(SLOW_MODULE)
vars(_stand_in)["unpack_contractions"] = lambda text: import_module(SLOW_MODULE).unpack_contractions(text)

sys.modules.setdefault(SLOW_MODULE, _stand_in)
try:
    from ekphrasis.classes.preprocessor import TextPreProcessor
finally:
    if sys.modules[SLOW_MODULE] is _stand_in:
        del sys.modules[SLOW_MODULE]

__all__ = ["TextPreProcessor"]
