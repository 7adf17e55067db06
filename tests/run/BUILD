load("//tools:testing.bzl", "host_test")

host_test(
    name = "run_test",
    size = "medium",
    srcs = [
        "campaign_test.cc",
        "scenario_test.cc",
    ],
    deps = ["//stress/run:threads_executor"],
)
