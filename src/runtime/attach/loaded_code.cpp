#include "runtime/attach/loaded_code.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>

#include "base/locations.hpp"
#include "base/text.hpp"
#include "compile/demangle.hpp"
#include "gpu/program_driver.hpp"
#include "image/image.hpp"
#include "runtime/descriptions.hpp"

namespace ww::runtime::attach {
namespace {

/// The executable or library that `address` is a part of; empty for the heap and the like.
Path binary_holding(const void* address) {
    Dl_info place{};
    link_map* object = nullptr;
    if (dladdr1(address, &place, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) == 0) return {};
    return *object->l_name == '\0' ? executable_path() : Path(object->l_name);
}

bool is_of_toolkit(const std::string& symbol) {
    return std::ranges::any_of(std::array{"_ZN3cub", "_ZN6thrust", "_ZN4cuda"},
                               [&](const char* start) { return symbol.starts_with(start); });
}

}  // namespace

void LoadedCode::load(Handle module, const void* image, bool is_library) {
    const auto loaded = std::make_shared<Image>(Image{is_library ? module : nullptr});
    images_[module] = loaded;
    for (const std::string_view part : image::images_at(image)) {
        if (const auto link = linked_.empty() ? linked_.end() : linked_.find(fingerprint(part));
            link != linked_.end()) {
            loaded->parts.insert(loaded->parts.end(), link->second.begin(), link->second.end());
        } else if (image::may_have_ptx(part)) {
            loaded->binary = binary_holding(part.data());
            // A fat binary in an executable stays as it is, but text there may be a buffer that is used again.
            const bool lasts = !loaded->binary.empty() && part.data() != image;
            loaded->parts.push_back(lasts ? part : loaded->copies.emplace_back(part));
        }
    }
}

void LoadedCode::load_file(Handle module, const Path& path, bool is_library) {
    const auto loaded = std::make_shared<Image>(Image{is_library ? module : nullptr, path});
    images_[module] = loaded;
    try {
        loaded->parts.emplace_back(loaded->copies.emplace_back(read_file(path)));
    } catch (const Error& error) {
        loaded->problem = error.message();
    }
}

void LoadedCode::unload(Handle module) {
    const auto gone = images_.extract(module);
    if (!gone) return;
    std::erase_if(images_, [&](const auto& entry) { return entry.second == gone.mapped(); });
    std::erase_if(functions_, [&](const auto& entry) { return entry.second->image == gone.mapped(); });
}

void LoadedCode::name(Handle function, Handle module, const char* name, bool is_library_kernel) {
    std::shared_ptr<Image>& image = images_[module];
    if (!image) image = std::make_shared<Image>();
    std::shared_ptr<Function>& known = functions_[function];
    if (!known || known->image != image || known->name != name)
        known = std::make_shared<Function>(Function{image, name, is_library_kernel ? function : nullptr});
}

void LoadedCode::alias(Handle own, Handle general) {
    if (functions_.contains(general)) functions_[own] = functions_.at(general);
    if (images_.contains(general)) images_[own] = images_.at(general);
}

void LoadedCode::complete_link(Handle link, const void* cubin) {
    if (auto inputs = links_.extract(link))
        linked_.try_emplace(fingerprint(image::images_at(cubin).front()), std::move(inputs.mapped()));
}

void LoadedCode::close_context(Handle context) {
    for (const auto& [module, image] : images_)
        std::erase_if(image->tracers, [&](const auto& entry) { return entry.first.first == context; });
}

void LoadedCode::forget_sources() {
    for (const auto& [handle, function] : functions_) function->kernel = nullptr;
    for (const auto& [module, image] : images_) image->tracers.clear();
    for (auto& [key, unit] : units_) {
        unit.kernels.clear();
        unit.sources.reset();
    }
    finder_.forget();
}

LoadedCode::Function* LoadedCode::find(Handle function) {
    const auto known = functions_.find(function);
    return known != functions_.end() ? known->second.get() : discover(function);
}

/// One that the program has come by in some other way, as from a graph's node or a list of a module's kernels.
LoadedCode::Function* LoadedCode::discover(Handle function) {
    const gpu::ProgramDriver& driver = gpu::program_driver();
    const char* symbol = nullptr;
    if (function == nullptr || driver.function_name == nullptr) return nullptr;
    if (driver.kernel_name(&symbol, function) == gpu::kSuccess) {
        name(function, nullptr, symbol, true);
        return find(function);
    }
    Handle module = nullptr;
    if (driver.function_name(&symbol, function) != gpu::kSuccess ||
        gpu::driver().function_module(&module, function) != gpu::kSuccess)
        return nullptr;
    const auto general = std::ranges::find_if(functions_, [&](const auto& entry) {
        Handle own = nullptr;
        return entry.second->library_kernel == entry.first && entry.second->name == symbol &&
               driver.kernel_function(&own, entry.first) == gpu::kSuccess && own == function;
    });
    general != functions_.end() ? alias(function, general->first) : name(function, module, symbol, false);
    return find(function);
}

LoadedCode::Unit& LoadedCode::unit_of(std::string text, const Path& binary) {
    const std::string key = fingerprint(text);
    if (const auto known = units_.find(key); known != units_.end()) return known->second;
    ptx::Module module = ptx::parse(text);
    names_malloc_ |= text.find("malloc") != std::string::npos;
    has_managed_variables_ |= std::ranges::any_of(module.variables, &ptx::Variable::is_managed);
    return units_[key] = {std::move(text), std::move(module), binary};
}

const session::Kernel& LoadedCode::kernel_in(Unit& unit, const ptx::Function& code) {
    const auto [entry, is_new] = unit.kernels.try_emplace(code.name);
    session::Kernel& kernel = entry->second;
    if (!is_new) return kernel;
    if (!unit.sources) unit.sources = finder_.find(unit.module, unit.binary);
    const SourceFinder::Found& found = *unit.sources;
    kernel = {unit.text, &unit.module, &code, found.files,
              described_signature(unit.module, code, found.files, sources())};
    const bool has_lines = code.locations.size() > 1;
    const bool has_source = first_line_of(code, found.files).known();
    kernel.is_librarys = !has_source && (is_of_toolkit(code.name) || (has_lines && found.missing.empty()));
    const std::string name = compile::brief_name(kernel.signature.name);
    if (!has_source && !kernel.is_librarys)
        kernel.notes.push_back(has_lines ? note("note.no-source", name, found.missing)
                                         : note("note.no-lines", name));
    if (has_source && !found.newer.empty()) kernel.notes.push_back(note("note.newer-source", found.newer, name));
    return kernel;
}

void LoadedCode::read(Function& function, uint32_t architecture) {
    Image& image = *function.image;
    if (!image.units) {
        std::vector<Unit*>& units = image.units.emplace();
        for (const std::string_view part : image.parts) {
            try {
                std::string text = image::ptx_for(part, architecture, is_users_source);
                if (!text.empty()) units.push_back(&unit_of(std::move(text), image.binary));
            } catch (const Error& error) {
                image.problem = error.message();
            }
        }
        image.parts.clear();
        image.copies.clear();
    }
    for (Unit* unit : image.units.value_or(std::vector<Unit*>())) {
        const ptx::Function* code = unit->module.find(function.name);
        if (code == nullptr || !code->is_kernel) continue;
        function.kernel = &kernel_in(*unit, *code);
        return;
    }
    const auto [entry, is_new] = unprobed_.try_emplace(function.name, Unprobed{{.name = function.name}});
    if (is_new)
        entry->second.kernel = {
            .code = &entry->second.code,
            .signature = {.name = compile::demangle(function.name).name},
            .why_not = image.problem.empty() ? note("skipped.no-ptx") : note("skipped.unreadable", image.problem)};
    function.kernel = &entry->second.kernel;
}

}  // namespace ww::runtime::attach
