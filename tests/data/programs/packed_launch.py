"""Uses the driver as PyCUDA does: a context of its own, and a launch whose arguments are in one buffer."""

import ctypes as c
import struct

BLOCKING_SYNC = 4
PTX = b"""
.version 7.0
.target sm_75
.address_size 64
.visible .entry put(.param .u32 value, .param .u64 out) {
    .reg .b32 %r<2>;
    .reg .b64 %rd<2>;
    ld.param.u32 %r1, [value];
    ld.param.u64 %rd1, [out];
    st.global.u32 [%rd1], %r1;
    ret;
}
"""

driver = c.CDLL("libcuda.so.1")
context, module, function, out, result = c.c_void_p(), c.c_void_p(), c.c_void_p(), c.c_uint64(), c.c_int()
driver.cuInit(0)
create = c.CFUNCTYPE(c.c_int, c.c_void_p, c.c_void_p, c.c_uint, c.c_int)()
driver.cuGetProcAddress_v2(b"cuCtxCreate", c.byref(create), 13000, c.c_uint64(0), None)
assert create(c.byref(context), None, BLOCKING_SYNC, 0) == 0
driver.cuModuleLoadData(c.byref(module), PTX)
driver.cuModuleGetFunction(c.byref(function), module, b"put")
driver.cuMemAlloc_v2(c.byref(out), c.c_size_t(4))
packed = c.create_string_buffer(struct.pack("iQ", 42, out.value))
size = c.c_size_t(16)
extra = (c.c_void_p * 5)(1, c.addressof(packed), 2, c.addressof(size), None)
driver.cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, None, None, extra)
driver.cuMemcpyDtoH_v2(c.byref(result), out, c.c_size_t(4))
print(result.value, driver.cuTexRefCreate(c.byref(c.c_void_p())))
