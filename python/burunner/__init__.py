"""burunner is a program, and has no Python API."""
