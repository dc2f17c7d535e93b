"""Predictions as CSV."""

import re

import numpy as np

from cart_cli.model.arrays import Ints
from cart_cli.model.tree import Tree
from cart_cli.render.printable import printable
from cart_cli.render.rules import Rules

_FORMULA = re.compile(r"\s*(?:=|[-+@][^\0]*?[(|!])")
_NEEDS_QUOTES = re.compile('[",\r\n]')


class PredictionTable:
    """Writes the header with the first block of rows. Each leaf's cells are worked out once, when first reached."""

    def __init__(self, tree: Tree, proba: bool, leaf: bool, path: bool, verbatim: bool, terminal: bool) -> None:
        self.tree, self.proba, self.leaf = tree, proba, leaf
        self.rules = Rules(tree) if path else None
        self.verbatim, self.terminal = verbatim, terminal
        self.guarded = False
        self.started = False
        self.known = np.zeros(tree.size, bool)
        self.endings = np.empty(tree.size, object)

    def text(self, leaves: Ints, kept: dict[str, list[str]]) -> str:
        lines = [] if self.started else [",".join(self._cells(self._header(list(kept))))]
        self.started = True
        if len(new := np.unique(leaves[~self.known[leaves]])):
            self.endings[new], self.known[new] = self._endings(new), True
        endings = self.endings[leaves].tolist()
        lines += map(",".join, zip(*map(self._cells, kept.values()), endings, strict=True)) if kept else endings
        return "\n".join([*lines, ""])

    def _header(self, kept: list[str]) -> list[str]:
        shares = [f"p_{label}" for label in self.tree.schema.classes] if self.proba else []
        names = dict.fromkeys(kept)
        for name in ["prediction", *shares, *["leaf"] * self.leaf, *["rule"] * (self.rules is not None)]:
            free, number = name, 1
            while free in names:
                number += 1
                free = f"{name}_{number}"
            names[free] = None
        return list(names)

    def _endings(self, leaves: Ints) -> list[str]:
        classes, predictions = self.tree.schema.classes, self.tree.nodes.prediction[leaves].tolist()
        columns = [self._cells([classes[k] for k in predictions]) if classes else list(map(repr, predictions))]
        if self.proba:
            columns += [list(map(repr, shares)) for shares in self.tree.probabilities[leaves].T.tolist()]
        if self.leaf:
            columns.append(list(map(str, leaves.tolist())))
        if self.rules is not None:
            columns.append(self._cells([self.rules.of(leaf) for leaf in leaves.tolist()]))
        return list(map(",".join, zip(*columns, strict=True)))

    def _cells(self, texts: list[str]) -> list[str]:
        """A look at the whole column spares most columns a look at each cell."""
        whole = "".join(texts)
        if not self.verbatim and any(sign in whole for sign in "=(|!"):
            safe = ["'" + text if _FORMULA.match(text) else text for text in texts]
            self.guarded |= safe != texts
            texts = safe
        if self.terminal:
            texts = list(map(printable, texts))
        if any(sign in whole for sign in '",\r\n'):
            texts = ['"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text for text in texts]
        return texts
