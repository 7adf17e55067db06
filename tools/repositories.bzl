"""What a project that depends on warpring needs: the installed CUDA toolkit, as @warpring_cuda."""

load("//tools/cuda:toolkit.bzl", "cuda_toolkit")

# buildifier: disable=unnamed-macro
def warpring_repositories():
    """Call this from a WORKSPACE file. With bzlmod there is nothing to call."""
    if not native.existing_rule("warpring_cuda"):
        cuda_toolkit(name = "warpring_cuda")

toolkit = module_extension(implementation = lambda _ctx: cuda_toolkit(name = "warpring_cuda"))
