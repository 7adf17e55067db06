load("//tools:batch.bzl", "batched")
load("//tools/cuda:defs.bzl", "cuda_binary")

cc_library(
    name = "harness",
    hdrs = glob(["*.cuh"]),
    deps = [
        "//tools/support:gpu",
        "@warpring_benchmark//:benchmark",
    ],
)

batched(
    cuda_binary,
    name = "bench",
    srcs = glob(["*.cu"]),
    tags = [
        "bundled",
        "cuda",
    ],
    deps = [
        ":harness",
        "//docs/examples:bfs",
        "//tools/support:variants",
    ],
)
