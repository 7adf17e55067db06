load("//lib/warpring/queue:variants.bzl", "VARIANTS")
load("//tools/cuda:defs.bzl", "cuda_library")

package(default_visibility = ["//stress:__pkg__"])

cc_library(
    name = "hunt",
    srcs = ["mutant.cc"],
    hdrs = ["mutant.h"],
    deps = ["//stress/run"],
)

cc_library(
    name = "faulty_ring",
    hdrs = ["faulty_ring.h"],
    deps = ["//stress/run:worker"],
)

cc_library(
    name = "on_host",
    srcs = [
        "faulty_on_host.cc",
        "hasty_nodes.cc",
        "hasty_tickets.cc",
        "tampered.cc",
    ],
    deps = [
        ":faulty_ring",
        ":hunt",
        "//stress/blocks:on_sim",
        "//stress/run:sim_executor",
        "//stress/run:threads_executor",
    ] + ["//stress/run:{}_on_sim".format(variant) for variant in VARIANTS],
    alwayslink = True,
)

cuda_library(
    name = "on_gpu",
    srcs = ["faulty_on_gpu.cu"],
    tags = ["cuda"],
    deps = [
        ":faulty_ring",
        ":hunt",
        "//stress/run:gpu_executor",
    ],
    alwayslink = True,
)
