"""One forked worker never uses the GPU. Another launches `bump`, from the file `image`, and ends at once."""

import ctypes as c
import multiprocessing
import sys
from pathlib import Path


def launch():
    driver = c.CDLL("libcuda.so.1")
    context, module, function, data, count = c.c_void_p(), c.c_void_p(), c.c_void_p(), c.c_uint64(), c.c_int(64)
    driver.cuInit(0)
    driver.cuDevicePrimaryCtxRetain(c.byref(context), 0)
    driver.cuCtxSetCurrent(context)
    driver.cuModuleLoadData(c.byref(module), Path("image").read_bytes())
    driver.cuModuleGetFunction(c.byref(function), module, b"bump")
    driver.cuMemAlloc_v2(c.byref(data), c.c_size_t(256))
    arguments = (c.c_void_p * 2)(c.addressof(data), c.addressof(count))
    for _ in range(3):
        driver.cuLaunchKernel(function, 1, 1, 1, 64, 1, 1, 0, None, arguments, None)
    driver.cuStreamSynchronize(None)


def status_of(work):
    worker = multiprocessing.get_context("fork").Process(target=work)
    worker.start()
    worker.join()
    return worker.exitcode


print(status_of(lambda: sys.exit(7)), status_of(launch))
