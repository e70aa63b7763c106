"""Runs Sconce and its peers side by side. See benches/README.md."""
