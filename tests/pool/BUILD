load("//tools:testing.bzl", "gpu_test", "host_test")

host_test(
    name = "host_test",
    srcs = ["host_test.cc"],
    tags = ["one-thread"],
    deps = ["//tests/support:matchers"],
)

host_test(
    name = "bids_test",
    srcs = ["bids_test.cc"],
    tags = ["one-thread"],
    deps = ["//stress/executors:sim"],
)

gpu_test(
    name = "device_test",
    srcs = ["device_test.cu"],
)
