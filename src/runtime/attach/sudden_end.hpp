#pragma once

#include <cstdint>

// A process that aborts, crashes or is terminated runs no exit handlers, and the GPU's memory goes with it. So it
// is held back until our threads have read what the GPU has finished.
namespace ww::runtime::attach {

/// While it lasts, a process that is ending waits for the thread that owns it.
class LastReader {
public:
    LastReader();
    ~LastReader();
    LastReader(const LastReader&) = delete;
    LastReader& operator=(const LastReader&) = delete;

    /// The thread calls this between its rounds of reading.
    void between_rounds();

private:
    uint32_t latest_request_;
    bool owes_answer_ = false;
};

/// Takes those signals that the program has left to end it. They still do, once the readers have had their round.
void read_before_fatal_signals();

}  // namespace ww::runtime::attach
