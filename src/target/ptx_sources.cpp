#include "target/ptx_sources.hpp"

#include "base/text.hpp"

namespace ww {
namespace {

void use_own_lines(ptx::Module& module, const std::string& name) {
    module.files = {{1, name}};
    for (ptx::Function& function : module.functions) {
        function.locations.resize(1);
        for (ptx::Statement& statement : function.body) {
            statement.location = static_cast<uint32_t>(function.locations.size());
            function.locations.push_back({.file = 1, .line = statement.line});
        }
    }
}

}  // namespace

std::vector<SourceFile> shown_sources(const compile::Sources& sources) {
    std::vector<SourceFile> files;
    files.reserve(sources.files.size());
    for (const compile::Source& file : sources.files)
        files.push_back({file.name, printable(file.whole_text.empty() ? file.text : file.whole_text)});
    return files;
}

std::map<uint32_t, Path> sources_beside(const ptx::Module& module, const Path& path) {
    std::map<uint32_t, Path> found;
    for (const auto& [number, name] : module.files) {
        // A capture carries its sources and gets passed around, so a path inside a PTX file is never followed.
        const Path beside = path.parent_path() / Path(replace_all(name, "\\", "/")).filename();
        const std::string extension = extension_of(beside);
        const bool is_source = extension == ".py" || extension.starts_with(".c") || extension.starts_with(".h");
        if (std::error_code ignored; is_source && is_regular_file(beside, ignored)) found[number] = beside;
    }
    return found;
}

FileMap attach_sources(ptx::Module& module, const Path& path, const compile::UserFlags& user,
                       std::vector<SourceFile>& sources) {
    FileMap files;
    compile::Sources found;
    for (const auto& [number, beside] : sources_beside(module, path))
        files[number] = static_cast<uint32_t>(found.add(beside, user));
    if (files.empty()) {
        use_own_lines(module, sources[0].name);
        return {{1, 0}};
    }
    found.warn_of_encodings(user);
    sources = shown_sources(found);
    return files;
}

}  // namespace ww
