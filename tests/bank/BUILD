load("@warpring_cuda//:toolkit.bzl", "NVCC")
load("//tools:testing.bzl", "gpu_test", "host_test", "script_test")
load("//tools/cuda:defs.bzl", "cuda_objects")

cc_library(
    name = "scripts",
    testonly = True,
    hdrs = glob(["*.h"]),
    deps = ["//stress/run:random"],
)

host_test(
    name = "host_test",
    srcs = [
        "host_test.cc",
        "sim_test.cc",
    ],
    copts = ["-UNDEBUG"],
    tags = ["one-thread"],
    deps = [
        ":scripts",
        "//stress/sim",
        "//tests/support:matchers",
    ],
)

gpu_test(
    name = "device_test",
    srcs = ["device_test.cu"],
    deps = [":scripts"],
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
