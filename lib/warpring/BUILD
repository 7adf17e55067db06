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
