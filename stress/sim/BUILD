load("//tools:batch.bzl", "batched_library")

# The simulator: the library's seams over fibers, a scheduler and a memory model. It knows no queue.
batched_library(
    name = "sim",
    srcs = [
        "collective.cc",
        "fibers.cc",
        "memory_model.cc",
        "sampled_world.cc",
        "schedulers.cc",
        "trace.cc",
        "world.cc",
    ],
    hdrs = [
        "access.h",
        "collective.h",
        "fibers.h",
        "machine.h",
        "memory_model.h",
        "sampled_world.h",
        "schedulers.h",
        "steady_heap.h",
        "trace.h",
        "world.h",
    ],
    visibility = [
        "//stress:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//:warpring",
        "//stress/support",
        "@warpring_boost//:context",
    ],
)
