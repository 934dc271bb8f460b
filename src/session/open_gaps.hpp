#pragma once

#include "check/gaps.hpp"
#include "session/sink.hpp"

namespace ww::session {

/// The gaps that launches have left in their outputs and inputs. Each is in the sink from the first, so that a
/// crash cannot lose it, and is taken back if a later launch or copy turns out to be the next part of the work.
class OpenGaps {
public:
    explicit OpenGaps(Sink& sink) : sink_(sink) {}

    /// False once enough have been seen, for that kernel or in all.
    bool wants_more(const std::string& kernel) const;
    void add(check::Gap gap);
    /// One that counts only if the host then copies back as many bytes as its array has elements, and no more.
    void expect_short_copy(check::Gap gap);
    /// A launch has written some of the buffer, as its bitmaps show.
    void fill(const check::Contents::Buffer& buffer);
    /// A launch has begun to read past the buffer's start, and so takes up what an earlier one left unread.
    void read_on(const check::Contents::Buffer& buffer);
    void apply(const check::MemoryChange& change);

private:
    struct Open {
        check::Gap gap;
        std::optional<Sink::Entry> entry;  ///< none until it has a reader, if it needs one
    };

    /// Forgets those that `is_settled`. With `is_filled`, they were no mistake.
    void close(bool is_filled, const std::function<bool(const check::Gap&)>& is_settled);
    void publish(Open& open);
    void withdraw(const Open& open);
    void follow_copy_back(const check::MemoryChange& change);

    Sink& sink_;
    std::vector<Open> open_;
    std::map<uint64_t, Open> outputs_;          ///< by address
    std::map<std::string, uint32_t> standing_;  ///< by kernel, those that are in the sink
    uint32_t published_ = 0;
};

}  // namespace ww::session
