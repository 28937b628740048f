"""One module per file format, to and from the model."""
