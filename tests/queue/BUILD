load("//lib/warpring/queue:variants.bzl", "VARIANTS", "variant_defines")
load("//tools:testing.bzl", "gpu_test", "host_test")

[
    host_test(
        name = variant + "_host_test",
        srcs = ["host_test.cc"],
        local_defines = variant_defines(variant),
        deps = [
            "//tests/support:matchers",
            "//tools/support:variant",
        ],
    )
    for variant in VARIANTS
]

[
    gpu_test(
        name = variant + "_device_test",
        srcs = [
            "forms_test.cu",
            "hazards_test.cu",
        ],
        local_defines = variant_defines(variant),
        deps = ["//tools/support:variant"],
    )
    for variant in VARIANTS
]

host_test(
    name = "tickets_test",
    srcs = ["tickets_test.cc"],
    tags = ["one-thread"],
    deps = ["//tests/support:matchers"],
)
