# What the tests, the stress suites and the benchmarks share.
package(default_visibility = [
    "//bench:__subpackages__",
    "//docs:__subpackages__",
    "//stress:__subpackages__",
    "//tests:__subpackages__",
])

cc_library(
    name = "gpu",
    hdrs = ["gpu.cuh"],
    deps = ["//:warpring"],
)

cc_library(
    name = "variants",
    hdrs = ["variants.h"],
    deps = ["//:warpring"],
)
