#include "runtime/host_libraries.hpp"

#include <cmath>
#include <cstring>

#include "base/half.hpp"
#include "base/log.hpp"
#include "base/shared_library.hpp"
#include "compile/toolkit.hpp"

namespace ww::runtime {
namespace {

using bridge::Gemm;
using Number = Gemm::Number;

/// Fortran's, which takes each string's length last.
using Dgemm = void(const char*, const char*, const int*, const int*, const int*, const double*, const double*,
                   const int*, const double*, const int*, const double*, double*, const int*, size_t, size_t);

Dgemm* load_dgemm() {
    const auto library = SharedLibrary::open({"libblas.so.3"});
    if (!library)
        fail(say("program.no-blas",
                 "the simulator computes cuBLAS's products with libblas.so.3, which was not found. On Debian and "
                 "Ubuntu, install libblas3."));
    log::warn(say("program.blas-on-host",
                  "cuBLAS's matrix products are computed on the host, in double precision. They are not modelled: "
                  "they take no time, and have no picture."));
    Dgemm* dgemm = nullptr;
    library->bind(dgemm, "dgemm_");
    return dgemm;
}

SharedLibrary load_curand() {
    const Path root = compile::toolkit_root().value_or("");
    const auto library =
        SharedLibrary::open({root / "lib64/libcurand.so.10", root / "lib/libcurand.so.10", "libcurand.so.10"});
    if (!library)
        fail(say("program.no-curand", "the program uses cuRAND, and the toolkit's libcurand.so.10 was not found."));
    log::warn(say("program.curand-on-host",
                  "cuRAND's numbers are made on the host, by its own library. That is not modelled: it takes no "
                  "time, and has no picture."));
    return *library;
}

/// Calls `visit` with a value of the type that holds one.
void with_type_of(Number number, const auto& visit) {
    switch (number) {
        case Number::f64: return visit(double{});
        case Number::f32: return visit(float{});
        case Number::s32: return visit(int32_t{});
        case Number::s8: return visit(int8_t{});
        default: return visit(uint16_t{});
    }
}

/// One matrix of a batch, as doubles, column by column.
class HostMatrix {
public:
    HostMatrix(SimulatedMemory& memory, const Gemm::Matrix& matrix, int rows, int columns, int batch)
        : memory_(memory), number_(matrix.number) {
        with_type_of(number_, [&](auto one) {
            const size_t size = sizeof one;
            // NOLINTNEXTLINE(performance-no-int-to-ptr): it may be a device's address
            place_ = {reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(matrix.start) +
                                              static_cast<size_t>(batch * matrix.stride) * size),
                      static_cast<size_t>(matrix.leading) * size};
            extent_ = {static_cast<size_t>(rows) * size, static_cast<size_t>(columns)};
        });
        values.resize(static_cast<size_t>(rows) * static_cast<size_t>(columns));
    }

    bool is_there(bool may_be_pageable) const {
        const bridge::Region region = memory_.region_of(place_.start);
        if (values.empty() || region.kind == bridge::MemoryKind::pageable) return values.empty() || may_be_pageable;
        const size_t before = reinterpret_cast<uintptr_t>(place_.start) - reinterpret_cast<uintptr_t>(region.start);
        return region.kind != bridge::MemoryKind::none &&
               before + (extent_.height - 1) * place_.row_pitch + extent_.width <= region.bytes;
    }

    void read() {
        with_type_of(number_, [&]<class T>(T) {
            std::vector<T> own(values.size());
            if (!own.empty()) memory_.copy({own.data(), extent_.width}, place_, extent_);
            for (size_t i = 0; i < own.size(); ++i) {
                if constexpr (std::is_same_v<T, uint16_t>) {
                    values[i] = widen_float(own[i], format());
                } else {
                    values[i] = static_cast<double>(own[i]);
                }
            }
        });
    }

    void write() const {
        with_type_of(number_, [&]<class T>(T) {
            std::vector<T> own(values.size());
            for (size_t i = 0; i < own.size(); ++i) {
                if constexpr (std::is_same_v<T, uint16_t>) {
                    own[i] = narrow_float(values[i], format());
                } else if constexpr (std::is_integral_v<T>) {
                    own[i] = static_cast<T>(std::llround(values[i]));
                } else {
                    own[i] = static_cast<T>(values[i]);
                }
            }
            if (!own.empty()) memory_.copy(place_, {own.data(), extent_.width}, extent_);
        });
    }

    std::vector<double> values;

private:
    FloatFormat format() const { return number_ == Number::f16 ? kHalf : kBrainFloat; }

    SimulatedMemory& memory_;
    Number number_;
    bridge::Pitched place_;
    bridge::Extent extent_;
};

}  // namespace

bool multiply_on_host(const Gemm& gemm, SimulatedMemory& memory) {
    static Dgemm* const dgemm = load_dgemm();
    const auto [a_rows, a_columns] = gemm.flips_a ? std::pair(gemm.k, gemm.m) : std::pair(gemm.m, gemm.k);
    const auto [b_rows, b_columns] = gemm.flips_b ? std::pair(gemm.n, gemm.k) : std::pair(gemm.k, gemm.n);
    const std::array leading{std::max(a_rows, 1), std::max(b_rows, 1), std::max(gemm.m, 1)};
    if (std::min({gemm.m, gemm.n, gemm.k, gemm.batches}) < 0 || gemm.a.leading < leading[0] ||
        gemm.b.leading < leading[1] || gemm.c.leading < leading[2])
        return false;
    for (int batch = 0; batch < gemm.batches; ++batch) {
        std::array all{HostMatrix(memory, gemm.alpha, 1, 1, 0), HostMatrix(memory, gemm.beta, 1, 1, 0),
                       HostMatrix(memory, gemm.a, a_rows, a_columns, batch),
                       HostMatrix(memory, gemm.b, b_rows, b_columns, batch),
                       HostMatrix(memory, gemm.c, gemm.m, gemm.n, batch)};
        auto& [alpha, beta, a, b, c] = all;
        for (HostMatrix& matrix : all) {
            if (!matrix.is_there(&matrix < &a)) return false;
            matrix.read();
        }
        dgemm(gemm.flips_a ? "T" : "N", gemm.flips_b ? "T" : "N", &gemm.m, &gemm.n, &gemm.k, alpha.values.data(),
              a.values.data(), leading.data(), b.values.data(), &leading[1], beta.values.data(), c.values.data(),
              &leading[2], 1, 1);
        c.write();
    }
    return true;
}

void* curand_function(const char* name) {
    static const SharedLibrary library = load_curand();
    void (*function)() = nullptr;
    library.bind(function, name);
    return reinterpret_cast<void*>(function);
}

}  // namespace ww::runtime
