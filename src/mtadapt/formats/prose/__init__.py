"""Documents and subtitles, a module for each format."""
