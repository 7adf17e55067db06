load("//tools:testing.bzl", "gpu_test", "host_test")

host_test(
    name = "run_test",
    size = "medium",
    srcs = [
        "campaign_test.cc",
        "scenario_test.cc",
    ],
    deps = ["//stress/run:threads_executor"],
)

gpu_test(
    name = "hang_test",
    srcs = ["hang_test.cu"],
    deps = ["//stress/own:detail_gpu"],
)
