"""Worked analyses, a folder each."""
