"""An inert bzl_library."""

def bzl_library(name, **_kwargs):
    native.filegroup(name = name)
