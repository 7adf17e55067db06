load("//tools:batch.bzl", "batched_library")

# PTX litmus tests: reads them, and tries every execution of one against the memory model.
batched_library(
    name = "litmus",
    srcs = [
        "condition.cc",
        "executions.cc",
        "paths.cc",
        "read.cc",
        "values.cc",
    ],
    hdrs = [
        "condition.h",
        "executions.h",
        "paths.h",
        "read.h",
        "test.h",
        "tokens.h",
        "values.h",
    ],
    visibility = [
        "//stress:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = ["//stress/model"],
)
