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
    srcs = glob(
        [
            "*.cu",
            "*.cuh",
        ],
        exclude = ["payloads_test.cu"],
    ),
    deps = ["//tools/support:variants"],
)

gpu_test(
    name = "payloads_test",
    srcs = [
        "every_variant.cuh",
        "payloads_test.cu",
    ],
    deps = ["//tools/support:variants"],
)
