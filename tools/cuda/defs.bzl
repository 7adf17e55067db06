"""Rules that compile .cu files with nvcc and link them as ordinary C++."""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")
load("@warpring_cuda//:toolkit.bzl", "LOCAL_GPUS", "NVCC", "QUICK_OPTIONS")
load("//tools:flags.bzl", "FlagInfo")

_OLDEST_ARCH = 75

_MODE_OPTIONS = {
    "dbg": ["-g", "-lineinfo"],
    "fastbuild": [],
    "opt": ["-O2", "-DNDEBUG"],
}

def _gencode(arch):
    kind, _, version = arch.partition("_")
    number = version.rstrip("af")
    if kind not in ["sm", "compute"] or not number.isdigit():
        fail("cuda_archs: '{}' is neither sm_XY nor compute_XY".format(arch))
    if int(number) < _OLDEST_ARCH:
        fail("cuda_archs: {} is older than sm_{}, the oldest supported".format(arch, _OLDEST_ARCH))
    return "-gencode=arch=compute_{},code={}".format(version, arch)

def _gencodes(archs, quick):
    if not archs:
        fail("cuda_archs is empty")
    if archs == ["auto"]:
        archs = [kind + version for version in LOCAL_GPUS or ["90"] for kind in ([] if quick else ["sm_"]) + ["compute_"]]
    return [_gencode(arch) for arch in archs]

def _cuda_objects(ctx):
    toolchain = find_cpp_toolchain(ctx)
    context = cc_common.merge_compilation_contexts(
        compilation_contexts = [dep[CcInfo].compilation_context for dep in ctx.attr.deps],
    )
    quick = ctx.attr._quick[FlagInfo].value and not LOCAL_GPUS and not ctx.attr.always_optimised
    folder = ctx.label.name + ("/quick" if quick else "")
    objects = []
    for source in ctx.files.srcs:
        output = ctx.actions.declare_file("_objs/{}/{}.o".format(folder, source.short_path.replace("../", "")))
        args = ctx.actions.args()
        args.add_all(["-std=c++20", "-ccbin", toolchain.compiler_executable, "-Xcompiler=-fPIC"])
        args.add_all(QUICK_OPTIONS if quick else _MODE_OPTIONS[ctx.var["COMPILATION_MODE"]])
        args.add_all(["-G"] if ctx.attr._debug[FlagInfo].value and not (quick or ctx.attr.always_optimised) else [])
        args.add_all(_gencodes(ctx.attr._archs[FlagInfo].value, quick))
        args.add_all(ctx.attr._options[FlagInfo].value + ctx.attr.copts)
        args.add_all(depset(ctx.attr.local_defines + ctx.attr._defines[FlagInfo].value, transitive = [context.defines]), format_each = "-D%s")
        args.add_all(depset(["."], transitive = [context.quote_includes, context.includes]), format_each = "-I%s")
        args.add_all(context.system_includes, before_each = "-isystem")
        args.add_all(["-c", source, "-o", output])
        ctx.actions.run(
            executable = NVCC,
            arguments = [args],
            inputs = depset([source] + ctx.files.hdrs, transitive = [context.headers, toolchain.all_files]),
            outputs = [output],
            mnemonic = "CudaCompile",
            progress_message = "Compiling {} with nvcc".format(source.short_path),
            use_default_shell_env = True,
        )
        objects.append(output)
    return DefaultInfo(files = depset(objects))

cuda_objects = rule(
    doc = "One object file for each .cu file.",
    implementation = _cuda_objects,
    attrs = {
        "always_optimised": attr.bool(),
        "copts": attr.string_list(),
        "deps": attr.label_list(providers = [CcInfo]),
        "hdrs": attr.label_list(allow_files = True),
        "local_defines": attr.string_list(),
        "srcs": attr.label_list(allow_files = [".cu"]),
        "_archs": attr.label(default = "//:cuda_archs"),
        "_debug": attr.label(default = "//tools/cuda:debug"),
        "_defines": attr.label(default = "//tools/cuda:defines"),
        "_options": attr.label(default = "//tools/cuda:nvcc_options"),
        "_quick": attr.label(default = "//tools/cuda:quick_without_gpu"),
    },
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
)

def _with_objects(cc_rule, name, srcs, hdrs = [], deps = [], copts = [], local_defines = [], **kwargs):
    cuda_objects(
        name = name + "_objects",
        srcs = [source for source in srcs if source.endswith(".cu")],
        hdrs = hdrs + [source for source in srcs if source.endswith((".h", ".cuh"))],
        deps = deps,
        copts = copts,
        local_defines = local_defines,
        tags = kwargs.get("tags"),
        testonly = kwargs.get("testonly"),
        visibility = ["//visibility:private"],
    )
    if hdrs:
        kwargs["hdrs"] = hdrs
    cc_rule(
        name = name,
        srcs = [name + "_objects"] + [source for source in srcs if not source.endswith((".cu", ".cuh"))],
        deps = deps + [Label("@warpring_cuda//:runtime")],
        local_defines = local_defines,
        linkstatic = True,
        **kwargs
    )

def cuda_library(name, srcs, **kwargs):
    """A cc_library whose .cu sources go through nvcc, with `copts`. It links the static CUDA runtime."""
    _with_objects(native.cc_library, name, srcs, **kwargs)

def cuda_binary(name, srcs, **kwargs):
    """A cc_binary whose .cu sources go through nvcc, with `copts`. It links the static CUDA runtime."""
    _with_objects(native.cc_binary, name, srcs, **kwargs)
