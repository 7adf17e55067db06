load("//tools:testing.bzl", "host_test")

host_test(
    name = "format_test",
    srcs = ["format_test.cc"],
    tags = ["one-thread"],
    deps = [
        "//stress/check",
        "//tests/support:histories",
    ],
)
