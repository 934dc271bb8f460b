#include "runtime/spool_sink.hpp"

#include "base/log.hpp"

namespace ww::runtime {

SpoolSink::Entry SpoolSink::reserve() {
    ++launches_;
    return tally_.next_number();
}

void SpoolSink::fill(Entry entry, Launch launch, const Device& device) const {
    Capture contents{.device = device};
    contents.launches.push_back(std::move(launch));
    write(entry, std::move(contents));
}

SpoolSink::Entry SpoolSink::add(Launch launch, const Device& device) {
    const Entry entry = reserve();
    fill(entry, std::move(launch), device);
    return entry;
}

SpoolSink::Entry SpoolSink::add(Unrecorded launch) {
    return write({.device = outline_.device, .unrecorded = {std::move(launch)}});
}

SpoolSink::Entry SpoolSink::write(Entry number, Capture contents) const {
    // The last number takes the counts of all that come after it, and so must stand for nothing.
    constexpr size_t kMost = Spool::kMostEntries - 1;
    if (number == kMost)
        log::warn(say("program.too-many-kernels",
                      "the program launches more than {most} different kernels and shapes. The rest are not listed",
                      Count{kMost}));
    contents.sources.resize(sources_);  // a capture's lines must lie in its files
    if (number < kMost) spool_.add(number, contents);
    return number;
}

}  // namespace ww::runtime
