load("//tools:flags.bzl", "list_flag")

# Further options for every nvcc call.
list_flag(
    name = "nvcc_options",
    build_setting_default = [],
    visibility = ["//visibility:public"],
)
