#include "runtime/device_code.hpp"

#include "image/fat_binary.hpp"
#include "image/image.hpp"
#include "runtime/descriptions.hpp"

namespace ww::runtime {

void DeviceCode::add_module(const void* module, const void* start) {
    const std::string_view bytes = image::images_at(start).front();
    if (!outline_.is_attached) {
        // We have built it, with one PTX text and nothing else.
        const std::vector<image::Member> members = image::members_of(bytes);
        modules_[module] = {.text = members.empty() ? "" : members.back().contents()};
        return;
    }
    modules_[module] = {.text = image::ptx_for(bytes, outline_.device.architecture, is_users_source)};
    if (modules_[module].text.empty())
        fail(say("program.no-ptx",
                 "the program loads machine code that has no PTX in it, which the simulator cannot run. Line "
                 "information puts the PTX in."));
}

void DeviceCode::add_kernel(const void* module, const void* function, const char* name) {
    registered_.try_emplace(function, Registered{module, name});
}

const ptx::Module* DeviceCode::module(const void* key) {
    Module& module = modules_[key];
    if (module.text.empty()) return nullptr;
    if (!module.parsed) module.parsed = ptx::parse(module.text);
    return &*module.parsed;
}

const session::Kernel* DeviceCode::kernel(const void* function) {
    if (const auto known = kernels_.find(function); known != kernels_.end()) return &known->second;
    const auto registered = registered_.find(function);
    if (registered == registered_.end()) return nullptr;
    const auto& [key, name] = registered->second;
    const ptx::Module* parsed = module(key);
    const ptx::Function* code = parsed == nullptr ? nullptr : parsed->find(name);
    if (code == nullptr) return nullptr;
    std::optional<FileMap>& files = modules_[key].files;
    if (!files) files = finder_.find(*parsed, {}).files;
    return &(kernels_[function] = {modules_[key].text, parsed, code, *files,
                                   described_signature(*parsed, *code, *files, sources())});
}

void DeviceCode::forget_sources() {
    kernels_.clear();
    for (auto& [key, module] : modules_) module.files.reset();
    finder_.forget();
}

}  // namespace ww::runtime
