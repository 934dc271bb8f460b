#include "runtime/spool_sink.hpp"

#include "base/error.hpp"

namespace ww::runtime {

SpoolSink::Entry SpoolSink::add(Launch launch, const Device& device) {
    Capture entry{.device = device};
    entry.launches.push_back(std::move(launch));
    ++launches_;
    return write(std::move(entry));
}

SpoolSink::Entry SpoolSink::add(Unrecorded launch) {
    return write({.device = outline_.device, .unrecorded = {std::move(launch)}});
}

SpoolSink::Entry SpoolSink::write(Capture entry) {
    const Entry number = tally_.next_number();
    if (number >= Spool::kMostEntries)
        fail(say("program.too-many-kernels", "the program launches more than {most} different kernels",
                 Count{Spool::kMostEntries}));
    entry.sources.resize(outline_.sources.size());  // a capture's lines must lie in its files
    spool_.add(number, entry);
    return number;
}

}  // namespace ww::runtime
