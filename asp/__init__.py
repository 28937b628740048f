"""The ranking logic, as Answer Set Programming rules."""
