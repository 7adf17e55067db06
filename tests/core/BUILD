load("@warpring_cuda//:toolkit.bzl", "NVCC")
load("//tools:testing.bzl", "gpu_test", "host_test", "script_test")
load("//tools/cuda:defs.bzl", "cuda_objects")

host_test(
    name = "host_test",
    srcs = ["host_test.cc"],
    tags = ["one-thread"],
    deps = ["//tests/support:matchers"],
)

gpu_test(
    name = "device_test",
    srcs = [
        "groups_test.cu",
        "host_compiled.cc",
        "host_compiled.h",
        "owner_test.cu",
    ],
)

gpu_test(
    name = "refusal_test",
    srcs = ["refusal_test.cu"],
)

cuda_objects(
    name = "compiled",
    srcs = ["compiled.cu"],
    always_optimised = True,
    tags = ["cuda"],
    deps = ["//:warpring"],
)

script_test(
    name = "compiled_test",
    args = [
        "$(rootpath :compiled)",
        NVCC,
    ],
    data = [":compiled"],
    tags = ["cuda"],
)
