load("//tools:batch.bzl", "batched", "batched_library")
load("//tools/cuda:defs.bzl", "cuda_library")

package(default_visibility = ["//stress:__subpackages__"])

# The stress suites of the building blocks: counters, marked pointers, pools, packed_bank, channels and runs until done.
batched_library(
    name = "blocks",
    srcs = [
        "bank_suite.cc",
        "bump_suite.cc",
        "counter_suite.cc",
        "marked_suite.cc",
        "pool_suite.cc",
        "suite.cc",
        "until_done_suite.cc",
    ],
    hdrs = glob(["*.h"]),
    deps = ["//stress/run:worker"],
)

[
    cc_library(
        name = "on_" + executor,
        srcs = ["on_{}.cc".format(executor)],
        deps = [
            ":blocks",
            "//stress/run:{}_executor".format(executor),
        ],
        alwayslink = True,
    )
    for executor in [
        "sim",
        "threads",
    ]
]

batched(
    name = "on_gpu",
    srcs = glob(["*.cu"]),
    rule = cuda_library,
    tags = ["cuda"],
    deps = [
        ":blocks",
        "//stress/run:gpu_executor",
    ],
    alwayslink = True,
)
