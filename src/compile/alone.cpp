#include "compile/alone.hpp"

#include <algorithm>

#include <utility>
#include "compile/headers.hpp"
#include "source/host_code.hpp"

namespace ww::compile {

std::vector<std::string> cut_out_kernel(Sources& sources, const UserFlags& user, std::string_view kernel) {
    const auto rewrite = [](Source& file, std::string text) {
        if (file.whole_text.empty()) file.whole_text = file.text;
        file.text = std::move(text);
    };
    std::vector<std::string> left_out;
    while (!sources.missing_header.empty() && std::ranges::count(left_out, sources.missing_header) == 0) {
        left_out.push_back(std::exchange(sources.missing_header, {}));
        for (Source& file : sources.files)
            rewrite(file, source::with_header_replaced(source::Index(file.text), left_out.back(), "<cfloat>"));
        add_headers(sources, user);
    }
    if (left_out.empty()) return left_out;
    std::vector<source::Index> indices;
    indices.reserve(sources.files.size());
    for (const Source& file : sources.files) indices.emplace_back(file.text);
    std::vector<std::string> texts = source::without_host_code(indices, kernel);
    // With <cfloat>, it has the names that kernels take for granted, as the missing headers had.
    texts[0].insert(0, "#include <cstdint>\n#line 1\n");
    for (size_t i = 0; i < texts.size(); ++i) rewrite(sources.files[i], std::move(texts[i]));
    return left_out;
}

}  // namespace ww::compile
