cc_binary(
    name = "host_only",
    srcs = ["host_only.cc"],
    deps = ["@warpring"],
)
