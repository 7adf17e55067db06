load("//tools:testing.bzl", "gpu_test", "script_test")

gpu_test(
    name = "first_queue",
    srcs = ["first_queue.cu"],
    catch2 = False,
    deps = ["//:warpring"],
)

gpu_test(
    name = "sorted_list",
    srcs = ["sorted_list.cu"],
    catch2 = False,
    deps = ["//:warpring"],
)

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
