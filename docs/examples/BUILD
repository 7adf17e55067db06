load("//tools:testing.bzl", "gpu_run")
load("//tools/cuda:defs.bzl", "cuda_binary")

cc_library(
    name = "bfs",
    hdrs = ["bfs.cuh"],
    visibility = ["//bench:__pkg__"],
    deps = ["//tools/support:gpu"],
)

KERNELS = glob(["*.cu"])

genrule(
    name = "joined",
    srcs = KERNELS,
    outs = ["joined_examples.cu"],
    cmd = "$(execpath //tools:join_programs) $(SRCS) >$@",
    tools = ["//tools:join_programs"],
)

cc_library(
    name = "sources",
    textual_hdrs = KERNELS,
    deps = [":bfs"],
)

# tools/bazel run //docs/examples -- NAME
cuda_binary(
    name = "examples",
    srcs = ["joined_examples.cu"],
    tags = [
        "bundled",
        "cuda",
    ],
    deps = [":sources"],
)

[
    gpu_run(
        name = source.removesuffix(".cu"),
        args = [source.removesuffix(".cu")],
        binary = ":examples",
    )
    for source in KERNELS
]

cc_test(
    name = "host_threads",
    size = "small",
    srcs = ["host_threads.cc"],
    linkopts = ["-lpthread"],
    deps = ["//:warpring"],
)
