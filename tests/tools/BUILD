load("//tools:testing.bzl", "script_test")

script_test(
    name = "bazel_test",
    data = ["//tools:wrapper"],
)

script_test(
    name = "orders_test",
    data = [
        "//lib/warpring:headers",
        "//stress",
    ],
    tags = ["cuda"],
)

script_test(
    name = "commands_test",
    data = [
        "//stress",
        "//stress:check_history",
    ],
    tags = ["cuda"],
)
