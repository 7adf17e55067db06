load("//tools:flags.bzl", "bool_flag", "list_flag")

# Further options for every nvcc call.
list_flag(
    name = "nvcc_options",
    build_setting_default = [],
    visibility = ["//visibility:public"],
)

# On a machine without a GPU, where it cannot run, CUDA code is compiled without optimisation.
bool_flag(
    name = "quick_without_gpu",
    build_setting_default = False,
    visibility = ["//visibility:public"],
)

# Macros for every nvcc call.
list_flag(
    name = "defines",
    build_setting_default = [],
    visibility = ["//visibility:public"],
)

# Device code is compiled with -G, unless a test reads it.
bool_flag(
    name = "debug",
    build_setting_default = False,
    visibility = ["//visibility:public"],
)
