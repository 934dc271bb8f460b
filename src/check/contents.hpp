#pragma once

#include <deque>
#include <map>

#include "check/bitmap.hpp"

namespace ww::check {

/// Something that the host has done with the device's memory.
struct MemoryChange {
    enum class Kind : uint8_t {
        allocated,
        released,
        written,   ///< by a copy or a memset
        touched,   ///< the host has stored to that allocation, which then counts as written
        read,      ///< by a copy to the host
        anything,  ///< any of it may have been written
        reset,
    };

    Kind kind = Kind::anything;
    uint64_t address = 0;
    uint64_t bytes = 0;  ///< of a row
    uint64_t rows = 1;
    uint64_t pitch = 0;
    uint64_t source = 0;  ///< of a copy
    std::string function;
    SourceLine line;
    bool is_managed = false;  ///< of an allocation
};

/// Which bytes of global memory have been written, from launch to launch.
class Contents {
public:
    struct Buffer {
        uint64_t base = 0;
        uint64_t bytes = 0;
        Bitmap known;  ///< written before this launch
        uint64_t first_unknown = 0;
        Bitmap stored;   ///< by this launch, as is the next
        Bitmap updated;  ///< by atomics, which must first find something there
        Bitmap partial;  ///< by the launches that each wrote a part, since the latest that wrote it all
        bool is_touched = false;
        bool is_read_in_parts = false;  ///< a launch has begun to read past its start
        MemoryChange first_write;       ///< by the host, if that was the first of all and left some unwritten

        bool is_whole() const { return first_unknown == bytes; }
        bool holds(uint64_t address) const { return address - base < bytes; }
        /// Bits have been set in `known`.
        void learn() { first_unknown = known.find(false, first_unknown, bytes); }
    };

    /// Null if `address` is in none.
    Buffer* find(uint64_t address);
    /// Whether one of the latest buffers to be released held it.
    bool was_released(uint64_t address) const;
    /// Memory whose past is not known counts as written.
    void adopt(uint64_t base, uint64_t bytes);
    void apply(const MemoryChange& change);

private:
    /// Nothing is known of memory for whose bitmaps there is no room.
    void add(uint64_t base, uint64_t bytes, bool is_written);
    void write(const MemoryChange& change);

    std::map<uint64_t, Buffer> buffers_;
    std::deque<checks::Extent> released_;
};

}  // namespace ww::check
