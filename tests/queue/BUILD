load("//tools:testing.bzl", "gpu_test", "host_test")

host_test(
    name = "host_test",
    srcs = glob(["*.cc"]),
    deps = [
        "//tests/support:matchers",
        "//tools/support:variants",
    ],
)

gpu_test(
    name = "device_test",
    srcs = glob([
        "*.cu",
        "*.cuh",
    ]),
    deps = ["//tools/support:variants"],
)
