load("//tools:testing.bzl", "host_test")

host_test(
    name = "check_test",
    size = "medium",
    srcs = [
        "agreement_test.cc",
        "examples_test.cc",
        "witness_test.cc",
    ],
    tags = ["one-thread"],
    deps = [
        "//stress/check",
        "//tests/support:histories",
    ],
)
