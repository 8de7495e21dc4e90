"""The fault run: a newsroom at work while its workers, services, model and sources fail.

tests/benchmarks/bench_faults.py starts the services and runs this in a desk of its own.
"""
