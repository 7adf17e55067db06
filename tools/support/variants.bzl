"""The one list of the queues. Each gets the shared tests, the stress suites and the benchmarks."""

# Its name, its header in warpring/queue, and its slowdown: how many times less work it is given on a GPU, because it
# passes every call through one CAS or one consumer. list_variants reads these lines too.
VARIANTS = [
    ("ticket_ring", "ticket_ring.h", 1),
    ("counted_ring", "counted_ring.h", 1),
    ("cycle_ring", "cycle_ring.h", 1),
    ("wait_free_ring", "wait_free_ring.h", 1),
    ("packed_ring", "packed_ring.h", 32),
    ("linked_queue", "linked_queue.h", 64),
    ("mpsc_ring", "mpsc_ring.h", 16),
    ("spsc_ring", "mpsc_ring.h", 16),
    ("work_queue", "work_queue.h", 1),
]

VARIANT_NAMES = [name for name, _, _ in VARIANTS]
