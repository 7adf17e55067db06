load("//lib/warpring/queue:variants.bzl", "VARIANTS")
load("//tools:testing.bzl", "gpu_run")

package(default_visibility = ["//tests:__subpackages__"])

# With the C++ runtime inside, a stress test does not depend on the toolchain's being installed where it runs.
SELF_CONTAINED = [
    "-l:libstdc++.a",
    "-static-libgcc",
]

cc_library(
    name = "main",
    srcs = ["main.cc"],
    linkopts = SELF_CONTAINED,
    deps = [
        "//stress/mutants:hunt",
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
    deps = [
        ":main",
        "//stress/mutants:on_gpu",
        "//stress/mutants:on_host",
    ] + [
        "//stress/run:{}_on_{}".format(variant, executor)
        for variant in VARIANTS
        for executor in [
            "gpu",
            "sim",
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

[
    cc_binary(
        name = variant + "_sim",
        testonly = True,
        deps = [
            ":main",
            "//stress/run:{}_on_sim".format(variant),
        ],
    )
    for variant in VARIANTS
]

# The simulator has one thread, which leaves ThreadSanitizer nothing to watch.
[
    sh_test(
        name = "{}_{}_test".format(variant, scheduler),
        size = "medium",
        srcs = [variant + "_sim"],
        args = [
            "--scheduler=" + scheduler,
            "--runs={}".format(runs),
        ],
        shard_count = 2,
        tags = ["one-thread"],
    )
    for variant in VARIANTS
    for scheduler, runs in {
        "exhaustive": 8,
        "freeze": 64,
        "pct": 4096,
        "random": 4096,
    }.items()
]

sh_test(
    name = "mutants_test",
    size = "small",
    srcs = [":stress"],
    args = ["--mutants"],
    env = {"CUDA_VISIBLE_DEVICES": ""},
    tags = ["cuda"],
)

gpu_run(
    name = "mutants_gpu_test",
    args = [
        "--executor=gpu",
        "--mutants",
    ],
    binary = ":stress",
)
