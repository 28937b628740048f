"""Claims about analyses, checked in batches."""
