#pragma once

#include <cuda_runtime_api.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

// The main() of a LeetGPU solution. Each argument of `solve` is a file in a folder: a value's bytes, or a buffer's
// contents, which are written back afterwards, with its address beside them. If CUDA fails, its words go in the
// file "failure" there.
namespace ww::shim {

inline void check(cudaError_t status, const std::string& folder) {
    if (status == cudaSuccess) return;
    std::ofstream(folder + "/failure") << cudaGetErrorString(status);
    std::exit(1);
}

class SolveArgument {
public:
    SolveArgument(const std::string& folder, size_t index)
        : folder_(folder), path_(folder + "/" + std::to_string(index)) {
        std::ifstream file(path_, std::ios::binary | std::ios::ate);
        bytes_.resize(static_cast<size_t>(file.tellg()));
        file.seekg(0).read(bytes_.data(), static_cast<std::streamsize>(bytes_.size()));
    }

    template <class T>
    T as() {
        if constexpr (std::is_pointer_v<T>) {
            check(cudaMalloc(&buffer_, bytes_.size()), folder_);
            check(cudaMemcpy(buffer_, bytes_.data(), bytes_.size(), cudaMemcpyHostToDevice), folder_);
            return static_cast<T>(buffer_);
        } else {
            T value;
            bytes_.resize(sizeof value);
            std::memcpy(static_cast<void*>(&value), bytes_.data(), sizeof value);
            return value;
        }
    }

    void write_back() {
        if (buffer_ == nullptr) return;
        check(cudaMemcpy(bytes_.data(), buffer_, bytes_.size(), cudaMemcpyDeviceToHost), folder_);
        std::ofstream(path_, std::ios::binary).write(bytes_.data(), static_cast<std::streamsize>(bytes_.size()));
        std::ofstream(path_ + ".address", std::ios::binary)
            .write(reinterpret_cast<const char*>(&buffer_), sizeof buffer_);
    }

private:
    std::string folder_;
    std::string path_;
    std::vector<char> bytes_;
    void* buffer_ = nullptr;
};

template <class Result, class... Parameters, size_t... Index>
void call_solve(Result (*solve)(Parameters...), const std::string& folder,
                std::index_sequence<Index...> /*unused*/) {
    std::vector<SolveArgument> arguments{SolveArgument(folder, Index)...};
    std::apply(solve, std::tuple<Parameters...>{arguments[Index].template as<Parameters>()...});
    check(cudaDeviceSynchronize(), folder);
    for (SolveArgument& argument : arguments) argument.write_back();
}

template <class Result, class... Parameters>
void call_solve(Result (*solve)(Parameters...), const char* folder) {
    call_solve(solve, folder, std::index_sequence_for<Parameters...>());
}

}  // namespace ww::shim
