load("@bazel_tools//tools/build_defs/repo:http.bzl", "http_archive")

http_archive(
    name = "warpring",
    integrity = "INTEGRITY",
    strip_prefix = "warpring-0.1.0",
    urls = ["ARCHIVE_URL"],
)

load("@warpring//tools:repositories.bzl", "warpring_repositories")

warpring_repositories()
