#include "window/draft.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "source/definitions.hpp"

namespace ww::viz {

std::optional<SourceFile> Draft::to_run() const {
    return is_new_ || is_changed() ? std::optional(SourceFile{name(), text}) : std::nullopt;
}

Words Draft::kernels() const {
    Words names;
    for (const source::Definition& definition :
         source::find_definitions(source::Index(text, source::language_of(name())))) {
        if (definition.is_kernel && definition.template_parameters.empty()) names.push_back(definition.name);
    }
    return names;
}

void Draft::save(const Path& file, const std::string& on_disk) {
    std::error_code ignored;
    const bool is_there = exists(file, ignored);
    const bool is_own = is_there && equivalent(file, source_.path, ignored);
    if (is_there && !is_own)
        fail(say("editor.exists", "{file} exists, so it is left alone. Choose another name.", file));
    if (is_own && on_disk != source_.file.text)
        fail(say("editor.changed-elsewhere",
                 "{file} was changed elsewhere, so it is left alone. Save this under another name.", file));
    const bool has_returns = is_own && read_file(file).find("\r\n") != std::string::npos;
    write_file(file, has_returns ? replace_all(text, "\n", "\r\n") : text);
    source_ = {{file.filename(), text}, file};
    is_new_ = false;
}

}  // namespace ww::viz
