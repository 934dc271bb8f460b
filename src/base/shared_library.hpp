#pragma once

#include <dlfcn.h>

#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"

namespace ww {

/// A library opened at run time. It stays loaded for good: CUDA's libraries do not survive unloading.
class SharedLibrary {
public:
    /// The first of `names` that loads.
    static std::optional<SharedLibrary> open(const std::vector<std::string>& names) {
        for (const std::string& name : names) {
            if (void* handle = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL)) return SharedLibrary(handle, name);
        }
        return std::nullopt;
    }

    /// False, with `pointer` null, if it has no such symbol.
    template <class Function>
    bool find(Function*& pointer, const char* symbol) const {
        pointer = reinterpret_cast<Function*>(dlsym(handle_, symbol));
        return pointer != nullptr;
    }

    template <class Function>
    void bind(Function*& pointer, const char* symbol) const {
        if (!find(pointer, symbol))
            fail(say("library.too-old", "{library} has no {symbol}: it is too old for warpwatch", name_, symbol));
    }

private:
    SharedLibrary(void* handle, std::string name) : handle_(handle), name_(std::move(name)) {}

    void* handle_;
    std::string name_;
};

}  // namespace ww
