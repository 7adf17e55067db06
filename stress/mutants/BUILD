load("//tools:batch.bzl", "batched_library")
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

batched_library(
    name = "on_host",
    srcs = [
        "faulty_on_host.cc",
        "hasty_nodes.cc",
        "hasty_tickets.cc",
        "homebound.cc",
        "tampered.cc",
        "unhelpful.cc",
    ],
    deps = [
        ":faulty_ring",
        ":hunt",
        "//stress/blocks:on_sim",
        "//stress/run:on_sim",
        "//stress/run:sim_executor",
        "//stress/run:threads_executor",
    ],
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
