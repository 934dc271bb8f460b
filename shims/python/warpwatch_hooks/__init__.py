"""What warpwatch changes in Python's GPU frameworks, so that it can follow their kernels."""

from . import c_sources, exits, imports, numba_kernels, runtime, tensors, triton_kernels


def adapt_interpreter() -> None:
    if not runtime.is_simulated():
        exits.read_before_exit()


def adapt_frameworks(torch_waits_for_triton: bool = False) -> None:
    imports.after("numba.cuda.cudaimpl", numba_kernels.name_shared_arrays)
    imports.after("numba.cuda.dispatcher", numba_kernels.adapt_dispatcher)
    imports.after("numba.cuda.dispatcher", numba_kernels.agree_with_numpy)
    imports.after("numba.cuda.debuginfo", numba_kernels.agree_with_nvrtc)
    imports.after("triton.backends.nvidia.driver", triton_kernels.describe_launches)
    imports.after("cupy.cuda.compiler", c_sources.adapt_cupy)
    imports.after("pycuda.compiler", c_sources.adapt_pycuda)
    if not runtime.is_simulated():
        return
    imports.after("triton.backends.nvidia.driver", triton_kernels.lend_tensors)
    imports.after("triton.testing", triton_kernels.adapt_benchmark)
    imports.BEFORE["cupy"] = c_sources.refuse_cupy
    if torch_waits_for_triton:
        imports.after("triton", lambda _triton: imports.after("torch", tensors.adapt_torch))
    else:
        imports.after("torch", tensors.adapt_torch)
