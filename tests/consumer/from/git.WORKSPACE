load("@bazel_tools//tools/build_defs/repo:git.bzl", "git_repository")

git_repository(
    name = "warpring",
    commit = "COMMIT",
    remote = "GIT_URL",
)

load("@warpring//tools:repositories.bzl", "warpring_repositories")

warpring_repositories()
