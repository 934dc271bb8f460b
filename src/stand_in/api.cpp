// Errors, and finding functions by name.
#include "stand_in/api.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string>

namespace ww::stand_in {
namespace {

Result kernel_fault = Result::success;
bool fault_is_known = false;

/// Libraries want an address for every function, even if they never call it. Each that is lacking gets one of
/// these.
constexpr size_t kRefusers = 1024;

std::array<std::string, kRefusers>& lacking_names() {
    static auto& names = *new std::array<std::string, kRefusers>;
    return names;
}

template <size_t... Numbers>
constexpr auto refusers_for(std::index_sequence<Numbers...> /*unused*/) {
    return std::array<Result (*)(), kRefusers>{[] { return refuse_call(lacking_names()[Numbers].c_str()); }...};
}

void* refuser_of(const std::string& name) {
    static constexpr auto kAll = refusers_for(std::make_index_sequence<kRefusers>());
    std::array<std::string, kRefusers>& names = lacking_names();
    const auto fits = [&](const std::string& known) { return known.empty() || known == name; };
    const auto number = static_cast<size_t>(std::ranges::find_if(names, fits) - names.begin());
    require(number < kRefusers, Result::not_found);
    if (names[number].empty()) names[number] = name;
    return reinterpret_cast<void*>(kAll[number]);
}

Result words_for(Result result, const char** words, bool wants_name) {
    static const auto& all = *new std::map<Result, std::pair<const char*, const char*>>{
        {Result::success, {"CUDA_SUCCESS", "no error"}},
        {Result::invalid_value, {"CUDA_ERROR_INVALID_VALUE", "an argument is not valid"}},
        {Result::out_of_memory, {"CUDA_ERROR_OUT_OF_MEMORY", "the memory is used up"}},
        {Result::invalid_device, {"CUDA_ERROR_INVALID_DEVICE", "the simulator has one device"}},
        {Result::invalid_handle, {"CUDA_ERROR_INVALID_HANDLE", "there is no such object"}},
        {Result::not_found, {"CUDA_ERROR_NOT_FOUND", "nothing has that name"}},
        {Result::illegal_address,
         {"CUDA_ERROR_ILLEGAL_ADDRESS", "a kernel has used an address outside its memory"}},
        {Result::out_of_resources,
         {"CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES", "a block needs more registers than an SM has"}},
        {Result::assertion, {"CUDA_ERROR_ASSERT", "an assertion in a kernel has failed"}},
        {Result::already_registered,
         {"CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED", "that memory is already registered"}},
        {Result::misaligned, {"CUDA_ERROR_MISALIGNED_ADDRESS", "a kernel has used a misaligned address"}},
        {Result::launch_failed, {"CUDA_ERROR_LAUNCH_FAILED", "a kernel was stopped"}},
        {Result::cooperative_too_large,
         {"CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE", "the blocks cannot all be resident"}},
        {Result::not_supported, {"CUDA_ERROR_NOT_SUPPORTED", "the simulator does not have this"}},
        {Result::invalid_cluster, {"CUDA_ERROR_INVALID_CLUSTER_SIZE", "the cluster does not fit"}},
    };
    if (words == nullptr || !all.contains(result)) return Result::invalid_value;
    *words = wants_name ? all.at(result).first : all.at(result).second;
    return Result::success;
}

/// Of the functions that the stand-in has, only one has changed its parameters since its second version.
std::string version_suffix(std::string_view name, int cuda_version) {
    if (name != "cuCtxCreate" || cuda_version < 11040) return "_v2";
    return cuda_version < 12050 ? "_v3" : "_v4";
}

}  // namespace

bridge::SimulatedGpu& gpu() {
    static bridge::SimulatedGpu* const instance = [] {
        const char* const path = std::getenv(bridge::kLibraryVariable);
        void* const runtime = path != nullptr ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : nullptr;
        if (runtime == nullptr) {
            // In English, since the catalogues come with the library.
            std::fprintf(stderr, "warpwatch: error: %s\n",
                         path != nullptr ? dlerror() : "this program must be started by warpwatch");
            std::_Exit(1);
        }
        return reinterpret_cast<bridge::SimulatedGpu* (*)()>(dlsym(runtime, "ww_simulated_gpu"))();
    }();
    return *instance;
}

Result answer(const std::function<void()>& body) {
    static auto& mutex = *new std::mutex;
    const std::scoped_lock lock(mutex);
    try {
        body();
        return Result::success;
    } catch (const Result result) {
        return result;
    }
}

Result in_context(const std::function<void()>& body) {
    return answer([&] {
        require(!fault_is_known, kernel_fault);
        body();
    });
}

Result refuse_call(const char* name) {
    return answer([&] {
        gpu().refuses(name);
        require(false, Result::not_supported);
    });
}

void break_device(Result fault) { kernel_fault = fault; }

bool is_broken() { return kernel_fault != Result::success; }

void wait(bridge::Timeline::Awaited awaited, double event_time) {
    gpu().timeline().wait(awaited, event_time);
    gpu().flush();
    const Result fault = kernel_fault;
    if (is_broken() && gpu().recovers()) kernel_fault = Result::success;
    fault_is_known = is_broken();
    require(fault == Result::success, fault);
}

// NOLINTBEGIN(readability-identifier-naming, readability-named-parameter)
WW_DRIVER cuGetErrorName(Result result, const char** name) { return words_for(result, name, true); }
WW_DRIVER cuGetErrorString(Result result, const char** text) { return words_for(result, text, false); }

/// The CUDA runtime begins by asking for NVIDIA's private tables.
WW_DRIVER cuGetExportTable(const void**, const void*) { return Result::not_supported; }

WW_DRIVER cuGetProcAddress_v2(const char* name, void** function, int version, uint64_t, int* status) {
    Dl_info self{};
    dladdr(&kernel_fault, &self);
    static void* const library = dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD);
    return answer([&] {
        at(function) = dlsym(library, (name + version_suffix(name, version)).c_str());
        if (*function == nullptr) *function = dlsym(library, name);
        if (*function == nullptr) *function = refuser_of(name);
        if (status != nullptr) *status = 0;
    });
}
// NOLINTEND(readability-identifier-naming, readability-named-parameter)

}  // namespace ww::stand_in
