cc_library(
    name = "warpring",
    hdrs = ["warpring.h"],
    strip_include_prefix = "/lib",
    visibility = ["//:__pkg__"],
    deps = [
        "//lib/warpring/core",
        "//lib/warpring/queue",
    ],
)

filegroup(
    name = "headers",
    srcs = [
        "//lib/warpring/core:headers",
        "//lib/warpring/queue:headers",
    ],
    visibility = ["//tests/tools:__pkg__"],
)
