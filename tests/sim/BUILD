load("//tools:testing.bzl", "host_test")

host_test(
    name = "sim_test",
    size = "medium",
    srcs = [
        "explore.h",
        "memory_model_test.cc",
        "runs_test.cc",
        "world_test.cc",
    ],
    tags = ["one-thread"],
    deps = ["//stress/executors:sim"],
)
