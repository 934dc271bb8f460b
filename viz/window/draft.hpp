#pragma once

#include "window/services.hpp"

namespace ww::viz {

/// The editor's text of one target. No file changes until it is saved.
class Draft {
public:
    /// An empty one, which is in no file yet. Without its line end, ImGui's Up key would fail on the last line.
    explicit Draft(std::string name) : text("\n"), source_{{std::move(name), text}, {}}, is_new_(true) {}
    explicit Draft(TargetSource source) : text(source.file.text), source_(std::move(source)) {}

    const std::string& name() const { return source_.file.name; }
    const Path& path() const { return source_.path; }
    bool is_changed() const { return text != source_.file.text; }
    /// What to run, unless the target's own text will do.
    std::optional<SourceFile> to_run() const;
    /// Those that it defines.
    Words kernels() const;

    /// Writes it in UTF-8, with the line ends that its file had. `on_disk` is its own file's text now. Throws Error
    /// rather than write over another file, or over changes that were made elsewhere.
    void save(const Path& file, const std::string& on_disk);

    std::string text;

private:
    TargetSource source_;
    bool is_new_ = false;
};

}  // namespace ww::viz
