#include "runtime/descriptions.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "runtime/guard.hpp"
#include "target/executable.hpp"

namespace ww {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Description::Item, name, type, is_array, is_hidden, is_parameter,
                                                line, extents, bytes, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Description::Twin, ptx, kernel, functions, variables, shared)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Description, name, line, parameters, constants, twin, why_no_twin)

namespace runtime {
namespace {

struct Told {
    std::mutex mutex;
    /// By symbol. Triton gives one to all of a function's variants, and so tells of each again as it launches it.
    std::map<std::string, std::shared_ptr<const Description>> kernels;
    std::map<std::string, std::string> sources;  ///< by the last part of the name
};

Told& told() {
    static auto& all = *new Told;
    return all;
}

std::shared_ptr<const Description> description_of(const ptx::Function& code) {
    const std::scoped_lock lock(told().mutex);
    const auto found = told().kernels.find(code.name);
    const bool fits = found != told().kernels.end() && found->second->parameters.size() <= code.parameters.size();
    return fits ? found->second : nullptr;
}

/// Numba passes an array's sides after its pointer, and then its strides.
std::vector<uint64_t> sides_after(const session::Call& call, size_t pointer) {
    const std::vector<Description::Item>& items = call.description->parameters;
    std::vector<uint64_t> sides;
    for (size_t i = pointer + 1; i < items.size() && items[i].name.starts_with(items[pointer].name + ".shape"); ++i)
        sides.push_back(pointer_in(call.parameters[i]));
    return sides;
}

bool is_row_by_row(const session::Call& call, size_t pointer, const std::vector<uint64_t>& sides) {
    uint64_t stride = pointer_in(call.parameters[pointer - 1]);
    for (size_t axis = sides.size(); axis-- > 0; stride *= sides[axis]) {
        if (sides[axis] > 1 && pointer_in(call.parameters[pointer + 1 + sides.size() + axis]) != stride)
            return false;
    }
    return true;
}

}  // namespace

std::optional<std::string> described_source(const std::string& path) {
    const std::scoped_lock lock(told().mutex);
    const auto found = told().sources.find(Path(path).filename());
    return found == told().sources.end() ? std::nullopt : std::optional(found->second);
}

bool is_users_source(const std::string& path) { return is_own_source(path) || described_source(path); }

Signature described_signature(const ptx::Module& module, const ptx::Function& code, const FileMap& files,
                              const std::vector<SourceFile>& sources) {
    Signature signature = signature_of(module, code, sources);
    const std::shared_ptr<const Description> description = description_of(code);
    if (!description) return signature;
    signature.name = description->name;
    if (const SourceLine first = first_line_of(code, files); first.known())
        signature.definition = {first.file, description->line};
    for (size_t i = 0; i < description->parameters.size(); ++i) {
        Parameter& parameter = signature.parameters[i];
        const Description::Item& item = description->parameters[i];
        parameter = {.name = item.name,
                     .type = item.type + (item.is_array ? "*" : ""),
                     .is_pointer = item.is_array,
                     .element = parse_element_type(item.type),
                     .bytes = parameter.bytes};
    }
    return signature;
}

void describe(session::Call& call) {
    call.description = description_of(*call.kernel.code);
    if (!call.description) return;
    std::vector<std::string> words;
    for (size_t i = 0; i < call.description->parameters.size(); ++i) {
        const Description::Item& item = call.description->parameters[i];
        const std::optional<ElementType> element = parse_element_type(item.type);
        if (item.is_array) {
            const std::vector<uint64_t> sides = sides_after(call, i);
            Argument& argument = call.job.arguments[i];
            argument.type = item.type;
            argument.extents = !sides.empty() && is_row_by_row(call, i, sides) ? sides : item.extents;
            words.push_back(item.name);
            for (const uint64_t side : sides.empty() ? item.extents : sides)
                words.back() += "[" + std::to_string(side) + "]";
        } else if (!item.is_hidden && element && element->bytes <= call.parameters[i].size()) {
            words.push_back(item.name + " = " + element->text(call.parameters[i].data()));
        }
    }
    if (!call.description->constants.empty()) words.push_back(call.description->constants);
    call.scalars = join(words, ", ");
}

void separate_arrays(session::Call& call) {
    for (size_t i = 0; call.description && i < call.description->parameters.size(); ++i) {
        const Description::Item& item = call.description->parameters[i];
        const uint64_t start = pointer_in(call.parameters[i]) - item.offset;
        for (const uint64_t cut : {start, start + item.bytes}) {
            const auto pool = std::ranges::find_if(call.memory, [&](const Allocation& one) {
                return item.bytes > 0 && cut > one.base && cut - one.base < one.bytes;
            });
            if (pool == call.memory.end()) continue;
            const Allocation rest{cut, pool->base + pool->bytes - cut, {}, pool->contents};
            pool->bytes -= rest.bytes;
            call.memory.insert(pool + 1, rest);
        }
    }
}

}  // namespace runtime
}  // namespace ww

/// `json` is a Description, with its `symbol` and the `sources` that are no files.
extern "C" [[gnu::visibility("default")]] void ww_describe(const char* json) {
    ww::runtime::Told& told = ww::runtime::told();
    ww::runtime::guarded(told.mutex, [&] {
        const auto parsed = nlohmann::json::parse(json);
        told.kernels[parsed.at("symbol")] = std::make_shared<ww::Description>(parsed.get<ww::Description>());
        for (const auto& [path, text] : parsed.at("sources").items())
            told.sources[ww::Path(path).filename()] = text;
    });
}
