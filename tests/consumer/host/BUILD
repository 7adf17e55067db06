cc_binary(
    name = "host_only",
    srcs = ["host_only.cc"],
    deps = ["@warpring"],
)

# Each of these must fail to compile, with a message that says what to change.
[
    cc_binary(
        name = mistake,
        srcs = ["host_only.cc"],
        local_defines = [mistake.upper()],
        tags = ["manual"],
        deps = ["@warpring"],
    )
    for mistake in [
        "string_payload",
        "stream_without_nvcc",
        "not_a_group",
        "too_many_marks",
        "fields_too_wide",
    ]
]
