load("//lib/warpring/queue:variants.bzl", "VARIANTS", "variant_defines")
load("//tools/cuda:defs.bzl", "cuda_binary", "cuda_library")

cc_library(
    name = "harness",
    hdrs = ["harness.cuh"],
    deps = [
        "//tools/support:gpu",
        "@warpring_benchmark//:benchmark",
    ],
)

[
    cuda_library(
        name = "pairs_" + variant,
        srcs = ["pairs.cu"],
        local_defines = variant_defines(variant),
        tags = ["cuda"],
        deps = [
            ":harness",
            "//tools/support:variant",
        ],
        alwayslink = True,
    )
    for variant in VARIANTS
]

cuda_binary(
    name = "bench",
    srcs = [
        "ceilings.cu",
        "main.cu",
        "reserve.cu",
    ],
    tags = [
        "bundled",
        "cuda",
    ],
    deps = [":harness"] + [":pairs_" + variant for variant in VARIANTS],
)
