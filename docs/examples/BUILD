load("//tools:testing.bzl", "gpu_test", "script_test")

cc_library(
    name = "bfs",
    hdrs = ["bfs.cuh"],
    visibility = ["//bench:__pkg__"],
    deps = ["//tools/support:gpu"],
)

[
    gpu_test(
        name = example.removesuffix(".cu"),
        srcs = [example],
        catch2 = False,
        deps = [":bfs"],
    )
    for example in glob(["*.cu"])
]

cc_test(
    name = "host_threads",
    size = "small",
    srcs = ["host_threads.cc"],
    linkopts = ["-lpthread"],
    deps = ["//:warpring"],
)

script_test(
    name = "readme_test",
    data = [
        "first_queue.cu",
        "//:README.md",
    ],
)
