#include "runtime/device_code.hpp"

#include "image/fat_binary.hpp"
#include "image/image.hpp"
#include "target/target.hpp"

namespace ww::runtime {

void DeviceCode::add_module(const void* module, const void* wrapper) {
    const std::vector<image::Member> members = image::members_of(image::images_at(wrapper).front());
    modules_[module] = {.text = members.empty() ? "" : members.back().contents()};
}

void DeviceCode::add_kernel(const void* module, const void* function, const char* name) {
    registered_.try_emplace(function, Registered{module, name});
}

const ptx::Module* DeviceCode::module(const void* key) {
    Module& module = modules_[key];
    if (module.text.empty()) return nullptr;
    if (!module.parsed) {
        module.parsed = ptx::parse(module.text);
        module.files = map_files(*module.parsed, sources_);
    }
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
    return &(kernels_[function] = {modules_[key].text, parsed, code, modules_[key].files,
                                   signature_of(*parsed, *code, sources_)});
}

}  // namespace ww::runtime
