load("//tools:testing.bzl", "gpu_test", "host_test", "machine_code_test")

host_test(
    name = "host_test",
    srcs = ["host_test.cc"],
    deps = ["//tests/support:matchers"],
)

gpu_test(
    name = "device_test",
    srcs = [
        "groups_test.cu",
        "host_compiled.cc",
        "host_compiled.h",
        "owner_test.cu",
        "streams_test.cu",
    ],
)

gpu_test(
    name = "refusal_test",
    srcs = ["refusal_test.cu"],
)

gpu_test(
    name = "context_test",
    srcs = ["context_test.cu"],
)

machine_code_test(
    name = "compiled_test",
    src = "compiled.cu",
)
