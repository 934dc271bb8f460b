#include "runtime/source_finder.hpp"

#include "base/log.hpp"
#include "base/text.hpp"
#include "runtime/descriptions.hpp"
#include "target/executable.hpp"
#include "target/ptx_sources.hpp"
#include "target/target.hpp"

namespace ww::runtime {

std::optional<Path> SourceFinder::locate(const Path& named) const {
    std::error_code ignored;
    if (is_regular_file(named, ignored)) return named;
    for (const Path& folder : program_.request().flags.include_directories) {
        if (is_regular_file(folder / named.filename(), ignored)) return folder / named.filename();
    }
    return std::nullopt;
}

SourceFinder::Found SourceFinder::find(const ptx::Module& module, const Path& binary) {
    if (!program_.outline().is_attached) return {map_files(module, sources_)};
    Found found;
    for (const auto& [number, name] : module.files) {
        if (const auto text = described_source(name)) {
            if (const auto shared = program_.spool().share_source({"cell.py", printable(*text)}, sources_))
                found.files[number] = *shared;
            continue;
        }
        if (!is_own_source(name)) continue;
        const std::optional<Path> path = locate(name);
        try {
            compile::Sources read;
            read.add(path.value_or(name), program_.request().flags);
            if (const auto shared = program_.spool().share_source(shown_sources(read)[0], sources_))
                found.files[number] = *shared;
        } catch (const InputError& error) {
            log::debug("{}", error.what());
            found.missing = name;
        }
        std::error_code unknown;
        const auto built = last_write_time(binary, unknown);
        if (path == name && !unknown && last_write_time(Path(name), unknown) > built) found.newer = name;
    }
    program_.sink().set_sources(sources_.size());
    return found;
}

}  // namespace ww::runtime
