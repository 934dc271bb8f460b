#include "check/declared_arrays.hpp"

#include <algorithm>
#include <map>

#include "source/constants.hpp"
#include "source/declarations.hpp"
#include "source/expression.hpp"

namespace ww::check {
namespace {

/// Reads the declarations of one file.
class DeclarationReader {
public:
    DeclarationReader(const std::vector<SourceFile>& sources, uint32_t file)
        : file_(file), index_(sources[file].text), code_(index_) {
        for (const SourceFile& other : sources) constants_.add(source::Index(other.text));
        source::add_declared_constants(index_.tokens(), initializers_);
    }

    const source::Code& code() const { return code_; }

    /// Of the statements in [from, to), at any depth.
    std::vector<DeclaredArray> declared_in(size_t from, size_t to, source::Storage storage) const {
        std::vector<DeclaredArray> arrays;
        for (size_t at = from; at < to; ++at) {
            if (at > from && !code_.is_any(at - 1, "; { }")) continue;
            size_t start = at;
            while (code_.is_any(start, "extern __constant__ __managed__")) ++start;
            const std::vector<size_t> names =
                source::variables_declared(code_, start, code_.find(start, to, ";"), storage);
            for (const size_t name : names) arrays.push_back(read(start, names.front(), name));
        }
        return arrays;
    }

private:
    DeclaredArray read(size_t start, size_t first_name, size_t name) const {
        DeclaredArray array{.name = std::string(code_[name].text), .line = {file_, code_[name].line}};
        for (size_t at = start; at < first_name; at = code_.after(at)) {
            if (code_.is_any(at, "static const volatile __shared__ __device__ (") ||
                source::takes_an_operand(code_, at))
                continue;
            array.type += (array.type.empty() ? "" : " ") + std::string(code_[at].text);
        }
        array.type = constants_.expand(array.type);
        for (size_t at = name + 1; code_.is(at, "["); at = code_.after(at)) {
            const std::string extent = source::spelling_of({&code_[at + 1], code_.after(at) - at - 2});
            array.extents.push_back(std::max<int64_t>(value_of(extent, 0).value_or(source::Quantity{}).value, 0));
        }
        return array;
    }

    std::optional<source::Quantity> value_of(const std::string& text, int depth) const {
        constexpr int kDeepest = 8;
        const auto expression = source::parse_expression(constants_.expand(text));
        if (!expression || depth > kDeepest) return std::nullopt;
        return source::evaluate(*expression, [&](const std::string& name) {
            const auto own = initializers_.find(name);
            return value_of(own != initializers_.end() ? own->second : constants_.initializer_of(name), depth + 1);
        });
    }

    uint32_t file_;
    source::Index index_;
    source::Code code_;
    source::Constants constants_;
    std::map<std::string, std::string> initializers_;
};

}  // namespace

std::vector<DeclaredArray> common_arrays_named(const std::vector<SourceFile>& sources, const std::string& name,
                                               SourceLine kernel) {
    std::vector<DeclaredArray> found;
    for (uint32_t file = 0; file < sources.size(); ++file) {
        if (sources[file].text.find(name) == std::string::npos) continue;
        const DeclarationReader reader(sources, file);
        for (DeclaredArray& array : reader.declared_in(0, reader.code().size(), source::Storage::common)) {
            if (array.name == name) found.push_back(std::move(array));
        }
    }
    std::ranges::stable_partition(
        found, [&](const DeclaredArray& array) { return array.line.file == kernel.file && array.line >= kernel; });
    return found;
}

std::vector<DeclaredArray> own_arrays_around(const std::vector<SourceFile>& sources, SourceLine line) {
    if (!line.known() || line.file >= sources.size()) return {};
    const DeclarationReader reader(sources, line.file);
    const source::Code& code = reader.code();
    // A function's braces are the outermost that follow a list of parameters.
    for (size_t at = 1; at < code.size(); ++at) {
        if (!code.is(at, "{") || !code.is_any(at - 1, ") const noexcept")) continue;
        const size_t end = code.after(at) - 1;
        if (code[end].line < line.line) {
            at = end;
            continue;
        }
        std::vector<DeclaredArray> arrays = reader.declared_in(at + 1, end, source::Storage::own);
        std::erase_if(arrays, [](const DeclaredArray& array) { return array.extents.empty(); });
        return arrays;
    }
    return {};
}

}  // namespace ww::check
