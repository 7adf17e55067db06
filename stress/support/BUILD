package(default_visibility = [
    "//stress:__subpackages__",
    "//tests:__subpackages__",
])

# Seeded draws, and text in columns.
cc_library(
    name = "support",
    hdrs = glob(["*.h"]),
    deps = ["//:warpring"],
)
