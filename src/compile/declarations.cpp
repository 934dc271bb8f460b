#include "compile/declarations.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <memory>
#include <optional>
#include <set>

#include "base/text.hpp"
#include "compile/source_text.hpp"

namespace ww::compile {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

bool is_name_letter(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

std::string_view last_word(std::string_view text) {
    text = trim(text);
    size_t start = text.size();
    while (start > 0 && is_name_letter(text[start - 1])) --start;
    return text.substr(start);
}

bool has_word(std::string_view text, std::string_view word) {
    for (size_t at = text.find(word); at != kNowhere; at = text.find(word, at + 1)) {
        const size_t end = at + word.size();
        if ((at == 0 || !is_name_letter(text[at - 1])) && (end == text.size() || !is_name_letter(text[end])))
            return true;
    }
    return false;
}

/// The bracket that matches the one at `at`, looking in `direction` (1 or -1).
size_t matching(std::string_view text, size_t at, char other, int direction) {
    int depth = 0;
    for (size_t i = at; i < text.size(); i += static_cast<size_t>(direction)) {
        depth += text[i] == text[at] ? 1 : (text[i] == other ? -1 : 0);
        if (depth == 0) return i;
    }
    return kNowhere;
}

DeclaredParameter parse_parameter(std::string_view text) {
    text = trim(text.substr(0, text.find('=')));
    const bool is_array = text.ends_with(']');
    if (is_array) text = trim(text.substr(0, text.find('[')));
    static const std::set<std::string_view> type_words{"int",  "float",    "double", "char",  "short",
                                                       "long", "unsigned", "bool",   "const", "__restrict__"};
    std::string_view name = last_word(text);
    if (name.size() == text.size() || type_words.contains(name)) name = {};
    return {std::string(trim(text.substr(0, text.size() - name.size()))) + (is_array ? "*" : ""),
            std::string(name)};
}

/// The function whose head is `head`: all between the previous statement and an opening brace.
std::optional<Declaration> parse_head(std::string_view code, std::string_view head) {
    const size_t close = head.rfind(')');
    const size_t open = close == kNowhere ? kNowhere : matching(head, close, '(', -1);
    if (open == kNowhere) return std::nullopt;
    std::string_view before = trim(head.substr(0, open));
    if (before.ends_with('>')) before = before.substr(0, matching(before, before.size() - 1, '<', -1));
    const std::string_view name = last_word(before);
    if (name.empty()) return std::nullopt;
    Declaration declaration{.name = std::string(name),
                            .line = static_cast<uint32_t>(1 + std::count(code.begin(), name.begin(), '\n')),
                            .is_kernel = has_word(before, "__global__")};
    if (const size_t first = before.find('<'); has_word(before, "template") && first != kNowhere) {
        declaration.template_parameters =
            trim(before.substr(first + 1, matching(before, first, '>', 1) - first - 1));
    }
    for (const std::string& parameter : split_list(head.substr(open + 1, close - open - 1))) {
        if (parameter != "void") declaration.parameters.push_back(parse_parameter(parameter));
    }
    return declaration;
}

std::string without_directives(std::string code) {
    bool continued = false;
    for (const std::string_view line : split(code, '\n')) {
        if (!continued && !trim(line).starts_with('#')) continue;
        continued = trim(line).ends_with('\\');
        std::fill_n(code.begin() + (line.data() - code.data()), line.size(), ' ');
    }
    return code;
}

}  // namespace

std::vector<std::string> split_list(std::string_view list) {
    std::vector<std::string> items;
    int depth = 0;
    size_t start = 0;
    for (size_t i = 0; i <= list.size(); ++i) {
        const char letter = i < list.size() ? list[i] : ',';
        if (letter == '(' || letter == '<' || letter == '[') ++depth;
        if (letter == ')' || letter == '>' || letter == ']') --depth;
        if (letter != ',' || (depth > 0 && i < list.size())) continue;
        if (const std::string_view item = trim(list.substr(start, i - start)); !item.empty())
            items.emplace_back(item);
        start = i + 1;
    }
    return items;
}

std::vector<Declaration> find_definitions(std::string_view text) {
    const std::string code = without_directives(code_only(text));
    std::vector<Declaration> definitions;
    for (size_t start = 0, at = 0; (at = code.find_first_of("{};", start)) != kNowhere; start = at + 1) {
        if (code[at] != '{') continue;
        const std::string_view head = std::string_view(code).substr(start, at - start);
        if (has_word(head, "namespace") || trim(head).ends_with('"')) continue;  // or extern "C"
        if (auto declaration = parse_head(code, head)) definitions.push_back(std::move(*declaration));
        at = matching(code, at, '}', 1);
        if (at == kNowhere) break;
    }
    return definitions;
}

std::string brief_name(const std::string& name) {
    constexpr size_t kLongest = 60;
    if (name.size() <= kLongest) return name;
    const bool is_template = name.ends_with('>');
    const std::string_view head =
        std::string_view(name).substr(0, is_template ? matching(name, name.size() - 1, '<', -1) : kNowhere);
    return std::string(last_word(head)) + (is_template ? "<…>" : "");
}

Demangled demangle(const std::string& symbol) {
    const std::unique_ptr<char, decltype([](char* text) { std::free(text); })> raw(
        symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr) : nullptr);
    if (!raw) return {symbol, symbol, {}};
    const std::string text = replace_all(raw.get(), "(anonymous namespace)::", "");
    const size_t open = text.ends_with(')') ? matching(text, text.size() - 1, '(', -1) : text.size();
    std::string_view name = std::string_view(text).substr(0, open);
    if (name.starts_with("void ")) name.remove_prefix(5);
    const std::string_view bare =
        name.ends_with('>') ? name.substr(0, matching(name, name.size() - 1, '<', -1)) : name;
    Demangled parts{std::string(name), std::string(last_word(bare)), {}};
    if (open < text.size())
        parts.parameter_types = split_list(std::string_view(text).substr(open + 1, text.size() - open - 2));
    return parts;
}

}  // namespace ww::compile
