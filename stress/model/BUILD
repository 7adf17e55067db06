load("//tools:batch.bzl", "batched_library")

# PTX's memory model, as a test of whether an execution is allowed. It runs no code.
batched_library(
    name = "model",
    srcs = [
        "axioms.cc",
        "causality.cc",
    ],
    hdrs = [
        "axioms.h",
        "causality.h",
        "execution.h",
    ],
    visibility = [
        "//stress:__subpackages__",
        "//tests:__subpackages__",
    ],
)
