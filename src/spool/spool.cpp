#include "spool/spool.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/error.hpp"
#include "capture/file.hpp"
#include "request/serialization.hpp"

namespace ww {

void Spool::create(const Briefing& briefing, const DebugBuild& debug) const {
    write_file(folder_ / "request", serialize(briefing.request));
    save_capture(briefing.outline, folder_ / "outline.wwcap");
    write_file(folder_ / "lesson", briefing.lesson);
    write_file(folder_ / "log", std::to_string(static_cast<int>(briefing.log_threshold)));
    write_file(folder_ / "catalogues", briefing.catalogues.native());
    write_file(folder_ / "tally", std::string(sizeof(Tally), '\0'));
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
            .catalogues = read_file(folder_ / "catalogues")};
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
        fail(say("spool.cannot-open", "cannot open {folder}: {cause}", folder_, std::strerror(errno)));
    close(file);
    return *static_cast<Tally*>(tally);
}

Capture Spool::collect() const {
    Capture capture = load_capture(folder_ / "outline.wwcap");
    Tally tally;
    read_file(folder_ / "tally").copy(reinterpret_cast<char*>(&tally), sizeof tally);
    for (size_t number = 0; number < std::min<uint64_t>(tally.entries, kMostEntries); ++number) {
        if (!exists(entry_path(number))) continue;
        Capture entry = load_capture(entry_path(number));
        const uint64_t later = tally.later_launches[number];
        for (Launch& launch : entry.launches) {
            if (capture.launches.empty()) capture.device = entry.device;
            launch.later_launches = later;
            capture.launches.push_back(std::move(launch));
        }
        capture.checks.add(std::move(entry.checks));
        for (Unrecorded& launch : entry.unrecorded) {
            launch.count += later;
            capture.unrecorded.push_back(std::move(launch));
        }
    }
    return capture;
}

}  // namespace ww
