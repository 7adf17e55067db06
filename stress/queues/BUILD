load("//tools/cuda:defs.bzl", "cuda_library")

# Enrols the library's queues with each executor.
package(default_visibility = ["//stress:__subpackages__"])

[
    cc_library(
        name = "on_" + executor,
        srcs = [
            "both_ends.h",
            "on_{}.cc".format(executor),
        ],
        deps = [
            "//stress/executors:" + executor,
            "//tools/support:variants",
        ],
        alwayslink = True,
    )
    for executor in [
        "sim",
        "threads",
    ]
]

cuda_library(
    name = "on_gpu",
    srcs = ["on_gpu.cu"],
    tags = ["cuda"],
    deps = [
        "//stress/executors:gpu",
        "//tools/support:variants",
    ],
    alwayslink = True,
)
