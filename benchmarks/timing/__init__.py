"""The parts of `benchmarks/speed.py` and `benchmarks/soak.py`."""
