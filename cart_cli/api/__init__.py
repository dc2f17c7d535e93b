"""The Python interface, which the commands call too. It holds the defaults, and checks the options.

The modules imported here load in an instant: each function imports NumPy and the rest when it is first called.
"""

from cart_cli.api.growing import best_split, grow
from cart_cli.api.tree import Tree, load

__all__ = ["Tree", "best_split", "grow", "load"]
