"""Constraints, tableaux, ERCs and grammars."""
