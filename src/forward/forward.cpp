// A program finds this as libcuda.so.1. It hands the calls of entries.def to the runtime library, be they made by
// name or through cuGetProcAddress. Every other name is the real driver's own, so CUPTI and the tools on it still
// work.
#include <dlfcn.h>
#include <pthread.h>

#include <cstdio>
#include <cstdlib>

#include "../../shims/bridge.hpp"
#include "forward/call.hpp"

namespace ww::forward {
namespace {

constexpr int kNotSupported = 801;

constexpr std::array kSymbols{
#define WW_ENTRY(name, ...) #name,
#include "forward/entries.def"
#undef WW_ENTRY
};

std::array<Function, kSymbols.size()> real_functions;
std::array<Function, 2> real_finders;  ///< cuGetProcAddress, in its two versions
Dispatch dispatch;
thread_local bool is_inside;

void find_driver() {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, [] {
        void* const driver = dlopen(kDriverLink, RTLD_NOW);
        const auto find = [&](const char* symbol) { return reinterpret_cast<Function>(dlsym(driver, symbol)); };
        for (size_t i = 0; driver != nullptr && i < kSymbols.size(); ++i) real_functions[i] = find(kSymbols[i]);
        if (driver != nullptr) real_finders = {find("cuGetProcAddress"), find("cuGetProcAddress_v2")};
        dlerror();
    });
}

void find_runtime() {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, [] {
        find_driver();
        const char* const path = std::getenv(bridge::kLibraryVariable);
        void* const runtime = path != nullptr ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : nullptr;
        if (runtime != nullptr) dispatch = reinterpret_cast<Dispatch>(dlsym(runtime, "ww_driver_call"));
        // In English, since the catalogues come with the library.
        if (path != nullptr && dispatch == nullptr)
            std::fprintf(stderr, "warpwatch: warning: this process is not recorded: %s\n", dlerror());
    });
}

int enter(Entry entry, const std::array<Word, 11>& words) {
    find_runtime();
    const Call call{real_functions[static_cast<size_t>(entry)], words};
    if (call.real == nullptr) return kNotSupported;
    if (dispatch == nullptr || is_inside) return call.pass();
    is_inside = true;
    const int status = dispatch(entry, call);
    is_inside = false;
    return status;
}

}  // namespace

#define WW_EXPORTED(name)                                                                                      \
    extern "C" [[gnu::visibility("default")]] int name(Word a, Word b, Word c, Word d, Word e, Word f, Word g, \
                                                       Word h, Word i, Word j, Word k)

// NOLINTBEGIN(readability-identifier-naming)
#define WW_ENTRY(name, ...) \
    WW_EXPORTED(name) { return enter(Entry::name, {a, b, c, d, e, f, g, h, i, j, k}); }
#include "forward/entries.def"
#undef WW_ENTRY
WW_EXPORTED(cuGetProcAddress);
WW_EXPORTED(cuGetProcAddress_v2);

namespace {

/// The driver chooses among a function's versions, and its answer is one of the symbols that it exports.
int find_entry(size_t version, const std::array<Word, 11>& words) {
    static constexpr std::array kOurs{
#define WW_ENTRY(name, ...) &name,
#include "forward/entries.def"
#undef WW_ENTRY
    };
    find_driver();
    const Call call{real_finders[version], words};
    if (call.real == nullptr) return kNotSupported;
    const int status = call.pass();
    if (status != 0 || *call.at<Function*>(1) == nullptr) return status;
    Function& found = *call.at<Function*>(1);
    for (size_t i = 0; i < kOurs.size(); ++i) found = found == real_functions[i] ? kOurs[i] : found;
    if (found == real_finders[0]) found = cuGetProcAddress;
    if (found == real_finders[1]) found = cuGetProcAddress_v2;
    return status;
}

}  // namespace

WW_EXPORTED(cuGetProcAddress) { return find_entry(0, {a, b, c, d, e, f, g, h, i, j, k}); }
WW_EXPORTED(cuGetProcAddress_v2) { return find_entry(1, {a, b, c, d, e, f, g, h, i, j, k}); }
// NOLINTEND(readability-identifier-naming)

}  // namespace ww::forward
