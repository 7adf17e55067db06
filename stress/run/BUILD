load("//tools:batch.bzl", "batched_library")
load("//tools/cuda:defs.bzl", "cuda_library")

package(default_visibility = [
    "//stress:__subpackages__",
    "//tests:__subpackages__",
])

cc_library(
    name = "random",
    hdrs = ["random.h"],
    deps = ["//:warpring"],
)

# Draws scenarios, and judges what an executor makes of them.
batched_library(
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
        "scenario.h",
        "subject.h",
        "table.h",
        "trial.h",
        "watchdog.h",
    ],
    deps = [
        ":random",
        "//:warpring",
        "//stress/check",
        "//stress/history",
    ],
)

cc_library(
    name = "worker",
    hdrs = [
        "both_ends.h",
        "flavours.h",
        "host_memory.h",
        "item.h",
        "stalling_machine.h",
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

batched_library(
    name = "sim_executor",
    srcs = [
        "shrink.cc",
        "sim_runs.cc",
        "sim_scenarios.cc",
    ],
    hdrs = [
        "shrink.h",
        "sim_executor.h",
        "sim_runs.h",
        "sim_scenarios.h",
    ],
    deps = [
        ":worker",
        "//stress/sim",
    ],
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
        name = "on_" + executor,
        srcs = ["on_{}.cc".format(executor)],
        deps = [
            ":{}_executor".format(executor),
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
        ":gpu_executor",
        "//tools/support:variants",
    ],
    alwayslink = True,
)
