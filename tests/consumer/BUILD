load("@warpring//tools/cuda:defs.bzl", "cuda_binary")

cuda_binary(
    name = "kernel",
    srcs = ["kernel.cu"],
    deps = ["@warpring"],
)
