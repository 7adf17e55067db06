load("//tools:batch.bzl", "batched_library")

package(default_visibility = [
    "//stress:__subpackages__",
    "//tests:__subpackages__",
])

# What a run's threads will do, as plain data that is drawn from one number.
batched_library(
    name = "scenario",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//stress/check",
        "//stress/history",
        "//stress/support",
    ],
)
