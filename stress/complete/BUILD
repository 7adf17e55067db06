load("//tools:batch.bzl", "batched_library")

# Runs a simulated program once for each of its executions that the memory model allows. It knows no queue.
batched_library(
    name = "complete",
    srcs = [
        "detours.cc",
        "explorer.cc",
        "graph_world.cc",
        "group_spins.cc",
        "ordering.cc",
        "overtaking_world.cc",
        "races.cc",
        "search.cc",
        "timeline.cc",
        "word_table.cc",
    ],
    hdrs = [
        "detours.h",
        "explorer.h",
        "graph_world.h",
        "group_spins.h",
        "ordering.h",
        "overtaking_world.h",
        "races.h",
        "search.h",
        "timeline.h",
        "word_table.h",
    ],
    visibility = [
        "//stress:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//stress/model",
        "//stress/sim",
    ],
)
