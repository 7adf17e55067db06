load(":flags.bzl", "bool_flag")

package(default_visibility = ["//:__subpackages__"])

bool_flag(
    name = "require_gpu",
    build_setting_default = False,
)

config_setting(
    name = "gpu_required",
    flag_values = {":require_gpu": "true"},
    visibility = ["//visibility:public"],
)

# No platform has this value, so Bazel reports a test that asks for it as skipped.
constraint_setting(name = "gpu")

constraint_value(
    name = "a_gpu",
    constraint_setting = ":gpu",
    visibility = ["//visibility:public"],
)

filegroup(
    name = "wrapper",
    srcs = [
        "bazel",
        "environment",
    ] + glob(["environments/*"]),
)

exports_files(
    ["join_programs"],
    visibility = ["//docs/examples:__pkg__"],
)

config_setting(
    name = "sanitized",
    define_values = {"sanitizer": "on"},
)
