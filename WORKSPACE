workspace(name = "warpring")

load("//tools:repositories.bzl", "warpring_repositories")

warpring_repositories()

load("//tools/deps:repositories.bzl", "development_repositories")

development_repositories()
