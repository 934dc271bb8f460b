#include "spool/spool.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/error.hpp"
#include "capture/file.hpp"
#include "compile/sources.hpp"
#include "request/serialization.hpp"

namespace ww {

void Spool::create(const Briefing& briefing, const DebugBuild& debug) const {
    write_file(folder_ / "request", serialize(briefing.request));
    save_capture(briefing.outline, folder_ / "outline.wwcap");
    write_file(folder_ / "lesson", briefing.lesson);
    write_file(folder_ / "log", std::to_string(static_cast<int>(briefing.log_threshold)));
    write_file(folder_ / "catalogues", briefing.catalogues.native());
    write_file(folder_ / "language", briefing.language);
    write_file(folder_ / "tally", "");
    resize_file(folder_ / "tally", sizeof(Tally));
    for (size_t unit = 0; unit < debug.units.size(); ++unit) write_file(unit_path(unit), debug.units[unit]);
    // A capture is the one file that can hold a message.
    save_capture({.device = briefing.outline.device, .unrecorded = {{.reason = debug.problem}}},
                 folder_ / "debug.wwcap");
}

Briefing Spool::briefing() const {
    return {.request = deserialize_request(read_file(folder_ / "request")),
            .outline = load_capture(folder_ / "outline.wwcap"),
            .lesson = read_file(folder_ / "lesson"),
            .log_threshold = static_cast<log::Level>(std::stoi(read_file(folder_ / "log"))),
            .catalogues = read_file(folder_ / "catalogues"),
            .language = read_file(folder_ / "language")};
}

DebugBuild Spool::debug_build() const {
    DebugBuild debug{.problem = load_capture(folder_ / "debug.wwcap").unrecorded.at(0).reason};
    while (exists(unit_path(debug.units.size()))) debug.units.push_back(read_file(unit_path(debug.units.size())));
    return debug;
}

void Spool::add(size_t number, const Capture& entry) const { save_capture(entry, entry_path(number)); }

void Spool::withdraw(size_t number) const {
    std::error_code ignored;
    remove(entry_path(number), ignored);
}

Spool::Tally& Spool::map_tally() const {
    const int file = open((folder_ / "tally").c_str(), O_RDWR | O_CLOEXEC);
    void* tally = mmap(nullptr, sizeof(Tally), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (tally == MAP_FAILED)
        fail(say("spool.cannot-open", "cannot open {folder}: {cause}", folder_, system_reason(errno)));
    close(file);
    return *static_cast<Tally*>(tally);
}

void Spool::unmap(Tally* tally) { munmap(tally, sizeof(Tally)); }

void Spool::read_sources(std::vector<SourceFile>& known) const {
    while (exists(source_path(known.size()))) {
        const std::string both = read_file(source_path(known.size()));
        known.push_back({both.substr(0, both.find('\n')), both.substr(both.find('\n') + 1)});
    }
}

std::optional<uint32_t> Spool::share_source(SourceFile file, std::vector<SourceFile>& known) const {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> lock(std::fopen((folder_ / "request").c_str(), "re"),
                                                               std::fclose);
    if (!lock || flock(fileno(lock.get()), LOCK_EX) != 0)
        fail(say("spool.cannot-open", "cannot open {folder}: {cause}", folder_, system_reason(errno)));
    read_sources(known);
    const auto same = std::ranges::find_if(known, [&](const SourceFile& other) {
        return Path(other.name).filename() == file.name && other.text == file.text;
    });
    const auto number = static_cast<uint32_t>(same - known.begin());
    if (number >= compile::kMostSourceFiles) return std::nullopt;
    if (same != known.end()) return number;
    if (std::ranges::count(known, file.name, &SourceFile::name) > 0)
        file.name = std::to_string(number) + "/" + file.name;
    write_file(source_path(number), file.name + "\n" + file.text);
    known.push_back(std::move(file));
    return number;
}

Capture Spool::collect() const {
    Capture capture = load_capture(folder_ / "outline.wwcap");
    read_sources(capture.sources);
    const std::unique_ptr<Tally, void (*)(Tally*)> mapped(&map_tally(), unmap);
    const Tally& tally = *mapped;
    EntryPlaces places;
    for (uint32_t number = 0; number < std::min<uint64_t>(tally.entries, kMostEntries); ++number) {
        if (!exists(entry_path(number))) continue;
        Capture entry = load_capture(entry_path(number));
        const uint64_t later = tally.later_launches[number];
        for (Launch& launch : entry.launches) {
            if (capture.launches.empty()) capture.device = entry.device;
            launch.later_launches = later;
            places.launches[number] = static_cast<uint32_t>(capture.launches.size());
            capture.launches.push_back(std::move(launch));
        }
        capture.checks.add(std::move(entry.checks));
        for (Unrecorded& launch : entry.unrecorded) {
            launch.count += later;
            places.unrecorded[number] = static_cast<uint32_t>(capture.unrecorded.size());
            capture.unrecorded.push_back(std::move(launch));
        }
    }
    add_deeds(tally.deeds, places, capture);
    return capture;
}

}  // namespace ww
