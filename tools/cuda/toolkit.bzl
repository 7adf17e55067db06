"""Finds the installed CUDA toolkit, asks nvcc where its parts are, and notes which GPUs are here."""

_BUILD = """\
package(default_visibility = ["//visibility:public"])

cc_library(
    name = "headers",
    hdrs = glob(["include/**"]),
    includes = {includes},
)

cc_library(
    name = "runtime",
    srcs = ["libcudart_static.a"],
    linkopts = ["-ldl", "-lpthread", "-lrt"],
    deps = [":headers"],
)
"""

# A system-wide include directory holds much more than CUDA.
_PREFIXES = ["cccl", "channel_", "common_", "cooperative_", "crt", "cu", "device_", "driver_", "host_"] + \
            ["builtin_", "library_", "math_", "nv", "sm_", "surface_", "texture_", "thrust", "vector_"]

def _find_nvcc(ctx):
    for variable in ["CUDA_HOME", "CUDA_PATH"]:
        home = ctx.os.environ.get(variable)
        if home:
            nvcc = ctx.path(home + "/bin/nvcc")
            if not nvcc.exists:
                fail("{} is {}, which has no bin/nvcc".format(variable, home))
            return nvcc
    nvcc = ctx.which("nvcc") or ctx.path("/usr/local/cuda/bin/nvcc")
    if not nvcc.exists:
        fail("no CUDA toolkit found: set CUDA_HOME, or put nvcc on PATH")
    return nvcc

def _directory_with(ctx, name, plan, option, fallback):
    words = [word.strip('"') for word in plan.replace("=", " ").replace("\n", " ").split(" ")]
    candidates = [word[len(option):] for word in words if word.startswith(option + "/")] + fallback
    for directory in candidates:
        if ctx.path(directory + "/" + name).exists:
            return ctx.path(directory).realpath
    fail("the CUDA toolkit has no {} in any of {}".format(name, candidates))

def _local_archs(ctx):
    smi = ctx.which("nvidia-smi")
    listing = ctx.execute([smi, "--query-gpu=compute_cap", "--format=csv,noheader"]).stdout if smi else ""
    versions = [line.strip().replace(".", "") for line in listing.splitlines()]
    return sorted({version: None for version in versions if version.isdigit()})

def _cuda_toolkit(ctx):
    nvcc = _find_nvcc(ctx)
    compiler = ctx.os.environ.get("CC")
    plan = ctx.execute([nvcc, "--dryrun", "probe.cu"] + (["-ccbin", compiler] if compiler else []))
    if plan.return_code != 0:
        fail("{} does not run: {}".format(nvcc, plan.stderr))

    include = _directory_with(ctx, "cuda_runtime.h", plan.stderr, "-I", ["/usr/include"])
    for entry in include.readdir():
        if any([entry.basename.startswith(prefix) for prefix in _PREFIXES]):
            ctx.symlink(entry, "include/" + entry.basename)
    runtime = "libcudart_static.a"
    lib = _directory_with(ctx, runtime, plan.stderr, "-L", ["/usr/lib/x86_64-linux-gnu"])
    ctx.symlink(lib.get_child(runtime), runtime)

    # Since CUDA 13, libcu++ is under include/cccl.
    includes = ["include"] + (["include/cccl"] if include.get_child("cccl").exists else [])
    ctx.file("BUILD", _BUILD.format(includes = includes))
    quick = ["-O0"] + (["--Ofast-compile=max"] if "--Ofast-compile" in ctx.execute([nvcc, "--help"]).stdout else [])
    constants = {"LOCAL_GPUS": _local_archs(ctx), "NVCC": str(nvcc), "QUICK_OPTIONS": quick}
    ctx.file("toolkit.bzl", "".join(["{} = {}\n".format(name, repr(value)) for name, value in constants.items()]))

cuda_toolkit = repository_rule(
    implementation = _cuda_toolkit,
    configure = True,
    environ = ["CC", "CUDA_HOME", "CUDA_PATH"],
)
