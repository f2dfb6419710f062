"""The files that hold an app's strings, a module for each format."""
