cc_library(
    name = "queue",
    hdrs = glob(["**/*.h"]),
    strip_include_prefix = "/lib",
    visibility = ["//lib/warpring:__pkg__"],
    deps = ["//lib/warpring/core"],
)

filegroup(
    name = "headers",
    srcs = glob(["**/*.h"]),
    visibility = ["//lib/warpring:__pkg__"],
)
