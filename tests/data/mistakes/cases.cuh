// Each case is a small program, chosen by name on the command line. With a second argument, it has followed the
// advice that its mistake is given, on the lines that test `Fixed`.
#pragma once

#include <cstdio>
#include <cstring>

struct Case {
    static inline const Case* latest = nullptr;

    const char* name;
    void (*wrong)();
    void (*fixed)();
    const Case* earlier = latest;

    Case(const char* own, void (*as_written)(), void (*mended)()) : name(own), wrong(as_written), fixed(mended) {
        latest = this;
    }
};

#define CASE(name)                                                       \
    template <bool Fixed>                                                \
    void run_##name();                                                   \
    const Case case_##name(#name, run_##name<false>, run_##name<true>); \
    template <bool Fixed>                                                \
    void run_##name()

template <class T = int>
T* fresh(size_t length) {
    T* memory = nullptr;
    cudaMalloc(&memory, length * sizeof(T));
    return memory;
}

template <class T = int>
T* zeros(size_t length) {
    T* memory = fresh<T>(length);
    cudaMemset(memory, 0, length * sizeof(T));
    return memory;
}

__device__ inline int global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

int main(int count, char** words) {
    for (const Case* one = Case::latest; one != nullptr; one = one->earlier) {
        if (std::strcmp(one->name, words[1]) != 0) continue;
        (count > 2 ? one->fixed : one->wrong)();
        return 0;
    }
    return 2;
}
