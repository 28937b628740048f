"""One function per question about rankings: an analysis in, a typed result out."""
