cc_library(
    name = "history",
    srcs = ["format.cc"],
    hdrs = [
        "format.h",
        "history.h",
    ],
    visibility = [
        "//stress:__subpackages__",
        "//tests:__subpackages__",
    ],
)
