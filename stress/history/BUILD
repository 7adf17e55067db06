load("//tools:batch.bzl", "batched_library")

batched_library(
    name = "history",
    srcs = [
        "lines.h",
        "read.cc",
        "timeline.cc",
        "verbs.h",
        "write.cc",
    ],
    hdrs = [
        "format.h",
        "history.h",
        "timeline.h",
    ],
    visibility = [
        "//stress:__subpackages__",
        "//tests:__subpackages__",
    ],
)
