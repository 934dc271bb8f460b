#include "source/launches.hpp"

#include "source/code.hpp"

namespace ww::source {

std::vector<uint32_t> lines_launching(const Index& index, std::string_view kernel) {
    const Tokens tokens = index.tokens();
    std::vector<uint32_t> lines;
    size_t start = 0;
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].is("<<<")) {
            const Token* name = last_name(tokens.subspan(start, i - start));
            if (name != nullptr && name->is(kernel) && (lines.empty() || lines.back() != name->line))
                lines.push_back(name->line);
        }
        if (tokens[i].is("<<<") || tokens[i].is(";")) start = i + 1;
    }
    return lines;
}

bool discards_result(const Index& index, uint32_t line, std::string_view function) {
    const Code code(index);
    for (size_t at = 1; at < code.size() && code[at].line <= line; ++at) {
        if (!code.is(at, function) || !code.is(at + 1, "(")) continue;
        const size_t end = code.after(at + 1);
        const size_t before = at - (code.is(at - 1, "::") ? 2 : 1);
        if (code[end].line >= line && code.is(end, ";") && code.is_any(before, "; { } ) else do :")) return true;
    }
    return false;
}

bool uses_cuda(const Index& index) {
    return contains(index.tokens(), "<<<") || contains(index.tokens(), "__global__");
}

}  // namespace ww::source
