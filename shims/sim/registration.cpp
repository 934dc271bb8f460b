// What the code that nvcc generates calls as the program starts, to name its kernels and variables.

#include "api.hpp"

using namespace ww::shim;

extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
    gpu().add_module(wrapper, wrapper);
    return static_cast<void**>(wrapper);
}

void __cudaRegisterFatBinaryEnd(void** /*module*/) {}
void __cudaUnregisterFatBinary(void** /*module*/) {}
char __cudaInitModule(void** /*module*/) { return 1; }

void __cudaRegisterFunction(void** module, const char* function, char*, const char* name, int, uint3*, uint3*,
                            dim3*, dim3*, int*) {
    gpu().add_kernel(static_cast<void*>(module), function, name);
}

void __cudaRegisterVar(void** module, char* symbol, char*, const char* name, int, size_t, int, int) {
    gpu().add_variable(static_cast<void*>(module), symbol, name);
}

void __cudaRegisterManagedVar(void** module, void** address, char*, const char* name, int, size_t, int, int) {
    gpu().add_variable(static_cast<void*>(module), static_cast<void*>(address), name);
    *address = gpu().variable(static_cast<void*>(address)).start;
    gpu().add_variable(static_cast<void*>(module), *address, name);
}

}  // extern "C"
