"""Inert Python rules."""

def _inert(name, **_kwargs):
    native.filegroup(name = name)

py_binary = _inert
py_library = _inert
py_test = _inert
