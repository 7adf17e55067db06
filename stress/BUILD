load("//lib/warpring/queue:variants.bzl", "VARIANTS")
load("//tools:testing.bzl", "gpu_run")

package(default_visibility = ["//tests:__subpackages__"])

# With the C++ runtime inside, a stress test needs nothing of the machine that executes it.
SELF_CONTAINED = [
    "-l:libstdc++.a",
    "-static-libgcc",
]

cc_library(
    name = "main",
    srcs = ["main.cc"],
    linkopts = SELF_CONTAINED,
    deps = [
        "//stress/run",
        "@warpring_cli11//:cli11",
    ],
)

cc_binary(
    name = "stress",
    tags = [
        "bundled",
        "cuda",
    ],
    visibility = ["//visibility:public"],
    deps = [":main"] + [
        "//stress/run:{}_on_{}".format(variant, executor)
        for variant in VARIANTS
        for executor in [
            "gpu",
            "threads",
        ]
    ],
)

cc_binary(
    name = "check_history",
    srcs = ["check_history.cc"],
    linkopts = SELF_CONTAINED,
    tags = ["bundled"],
    visibility = ["//visibility:public"],
    deps = [
        "//stress/check",
        "@warpring_cli11//:cli11",
    ],
)

[
    cc_test(
        name = variant + "_threads_test",
        size = "medium",
        args = ["--runs=128"],
        shard_count = 2,
        deps = [
            ":main",
            "//stress/run:{}_on_threads".format(variant),
        ],
    )
    for variant in VARIANTS
]

[
    gpu_run(
        name = variant + "_gpu_test",
        args = [
            "--executor=gpu",
            "--runs=256",
            "--variant=" + variant,
        ],
        binary = ":stress",
        shard_count = 2,
    )
    for variant in VARIANTS
]
