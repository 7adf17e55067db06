"""The queues. Each one named here gets the shared tests, the stress suites and the benchmarks."""

VARIANTS = [
    "ticket_ring",
    "counted_ring",
    "cycle_ring",
    "linked_queue",
]

# On a GPU, a variant that passes every call through one CAS gets this many times less work.
_SLOWDOWN = {"linked_queue": 64}

def variant_defines(variant):
    """Tells a source file that is compiled once per variant which one it is compiled for."""
    return [
        "WARPRING_VARIANT=" + variant,
        "WARPRING_VARIANT_REF={}_ref".format(variant),
        "WARPRING_VARIANT_SLOWDOWN={}".format(_SLOWDOWN.get(variant, 1)),
    ]
