"""The commands of bench.py and what they share."""
