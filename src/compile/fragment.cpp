#include "compile/fragment.hpp"

#include <algorithm>
#include <regex>
#include <set>

#include "base/text.hpp"
#include "compile/diagnosis.hpp"
#include "source/code.hpp"
#include "source/definitions.hpp"

namespace ww::compile {
namespace {

constexpr std::string_view kTypeWords =
    "auto bool char const double float half int long short signed size_t uint unsigned void volatile";
constexpr std::string_view kOwnWords =
    "blockDim blockIdx break case continue default do else extern false for gridDim if nullptr return sizeof "
    "static "
    "switch threadIdx true warpSize while";

/// One that is no C++: it stands for statements, arguments or a value.
std::optional<uint32_t> line_with_dots(const source::Code& code, const std::set<uint32_t>& blamed) {
    for (size_t at = 0; at < code.size(); ++at) {
        const bool is_dots = code.is(at, "…") || (code.is(at, ".") && code.is(at + 1, ".") && code.is(at + 2, "."));
        const bool follows_pack = at > 0 && code[at - 1].is_word() && code[at - 1].line == code[at].line;
        if (is_dots && !follows_pack && blamed.contains(code[at].line)) return code[at].line;
    }
    return std::nullopt;
}

/// Outside every function.
std::optional<size_t> stray_token(const source::Code& code, std::string_view spellings) {
    for (size_t at = 0; at < code.size(); ++at) {
        if (code.is_any(at, spellings)) return at;
        if (code.is(at, "{")) at = code.after(at) - 1;
    }
    return std::nullopt;
}

/// The names that a body uses and never declares, as a kernel's parameters. Their types are a guess.
std::string guessed_parameters(const source::Code& code) {
    std::set<std::string_view> known;
    std::vector<std::string> pointers;
    std::vector<std::string> scalars;
    for (size_t at = 0; at < code.size(); ++at) {
        const std::string name(code[at].text);
        const bool is_ours = code.is_any(at, kTypeWords) || code.is_any(at, kOwnWords) || name.starts_with("__");
        if (!code[at].is_word() || is_ours || code.is_any(at - 1, ". -> ::") || code.is_any(at + 1, "( ::") ||
            code[at + 1].is_word())
            continue;
        const bool follows_type = (code[at - 1].is_word() && !code.is_any(at - 1, kOwnWords)) ||
                                  (code.is_any(at - 1, "* &") && code.is_any(at - 2, kTypeWords));
        const bool is_declared = follows_type || (code.is(at - 1, ",") && code.assigns(at + 1));
        if (!known.insert(code[at].text).second || is_declared) continue;
        code.is(at + 1, "[") ? pointers.push_back("float* " + name) : scalars.push_back("int " + name);
    }
    pointers.insert(pointers.end(), scalars.begin(), scalars.end());
    return join(pointers, ", ");
}

std::string undefined_constant(const source::Index& index, std::string_view output) {
    static const std::regex undefined(R"re(identifier "([A-Z][A-Z0-9_]{0,80})" is undefined)re");
    for (const std::string_view line : split(output, '\n')) {
        std::match_results<std::string_view::const_iterator> match;
        if (std::regex_search(line.begin(), line.end(), match, undefined) && !lacks_a_host_name(line) &&
            source::contains(index.tokens(), match.str(1)))
            return match.str(1);
    }
    return "";
}

}  // namespace

Message what_is_missing(const Source& file, std::string_view output) {
    const std::set<uint32_t> blamed = lines_blamed(output, file.name);
    if (blamed.empty()) return {};
    const source::Index index(file.text);
    const source::Code code(index);
    std::vector<Message> parts;
    if (const auto line = line_with_dots(code, blamed))
        parts.push_back(
            say("fragment.dots",
                "Line {line} has “...” where its author left code out. Write that code there, or delete the dots.",
                *line));
    const auto launch = stray_token(code, "<<<");
    if (launch)
        parts.push_back(say("fragment.launch",
                            "The launch on line {line} is outside any function. Put it in main(), or delete it and "
                            "give the grid and the block as options.",
                            code[*launch].line));
    if (!launch && !source::contains(index.tokens(), "__global__") &&
        stray_token(code, "threadIdx blockIdx __syncthreads")) {
        parts.push_back(say("fragment.body",
                            "This is a kernel's body without the kernel. Put it between these two lines, with the "
                            "types that you mean:\n  {heading}\n  }}",
                            "__global__ void kernel(" + guessed_parameters(code) + ") {"));
    } else if (const std::string name = undefined_constant(index, output); !name.empty()) {
        parts.push_back(say("fragment.constant",
                            "{name} is not defined in this code. If it is a constant, give it a value above, as in "
                            "“#define {name} 16”.",
                            name));
    }
    return sentences(parts);
}

}  // namespace ww::compile
