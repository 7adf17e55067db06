"""The tables and plots of the docs, from the JSON of //bench and //bench:host_bench."""
