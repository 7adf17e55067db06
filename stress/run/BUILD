load("//lib/warpring/queue:variants.bzl", "VARIANTS", "variant_defines")
load("//tools/cuda:defs.bzl", "cuda_library")

package(default_visibility = [
    "//stress:__subpackages__",
    "//tests:__subpackages__",
])

# Draws scenarios, and judges what an executor makes of them.
cc_library(
    name = "run",
    srcs = [
        "campaign.cc",
        "phases.cc",
        "scenario.cc",
        "trial.cc",
    ],
    hdrs = [
        "campaign.h",
        "phases.h",
        "program.h",
        "random.h",
        "scenario.h",
        "subject.h",
        "table.h",
        "trial.h",
        "watchdog.h",
    ],
    deps = [
        "//:warpring",
        "//stress/check",
        "//stress/history",
    ],
)

cc_library(
    name = "worker",
    hdrs = [
        "flavours.h",
        "host_memory.h",
        "item.h",
        "worker.h",
    ],
    deps = [":run"],
)

cc_library(
    name = "threads_executor",
    hdrs = ["threads_executor.h"],
    linkopts = ["-lpthread"],
    deps = [":worker"],
)

cc_library(
    name = "gpu_executor",
    hdrs = ["gpu_executor.cuh"],
    deps = [
        ":worker",
        "//tools/support:gpu",
    ],
)

[
    cc_library(
        name = variant + "_on_threads",
        srcs = ["on_threads.cc"],
        local_defines = variant_defines(variant),
        deps = [
            ":threads_executor",
            "//tools/support:variant",
        ],
        alwayslink = True,
    )
    for variant in VARIANTS
]

[
    cuda_library(
        name = variant + "_on_gpu",
        srcs = ["on_gpu.cu"],
        local_defines = variant_defines(variant),
        tags = ["cuda"],
        deps = [
            ":gpu_executor",
            "//tools/support:variant",
        ],
        alwayslink = True,
    )
    for variant in VARIANTS
]
