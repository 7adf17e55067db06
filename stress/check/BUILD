load("//tools:batch.bzl", "batched_library")

# Knows histories, and nothing of CUDA.
batched_library(
    name = "check",
    srcs = [
        "bounds.cc",
        "chains.cc",
        "check.cc",
        "closing.cc",
        "conditions.h",
        "fifo.cc",
        "lifo.cc",
        "lives.cc",
        "loose.cc",
        "narrow.cc",
        "observers.cc",
        "search.cc",
        "witness/bounds.h",
        "witness/brims.cc",
        "witness/brims.h",
        "witness/precedence.cc",
        "witness/precedence.h",
        "witness/puzzle.cc",
        "witness/puzzle.h",
        "witness/ranking.cc",
        "witness/ranking.h",
        "witness/replay.cc",
        "witness/replay.h",
        "witness/timetable.cc",
        "witness/timetable.h",
        "witness/witness.cc",
    ],
    hdrs = [
        "check.h",
        "order_search.h",
    ],
    visibility = [
        "//stress:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//stress/history",
        "//stress/support",
    ],
)
