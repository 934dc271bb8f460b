#pragma once

#include <array>
#include <map>

#include "session/likeness.hpp"
#include "session/sink.hpp"
#include "session/terms.hpp"

namespace ww::session {

/// Decides which launches are kept, and accounts for every one. It is bounded however many there are.
class Ledger {
public:
    Ledger(Terms terms, Sink& sink);

    const Terms& terms() const { return terms_; }
    /// `all` begins with the sources that it has.
    void add_sources(const std::vector<SourceFile>& all);
    bool is_skipping() const { return chosen_ < terms_.skip; }
    /// How many more launches a capture has room for.
    uint64_t room() const;
    /// Whether neither --kernel nor --skip leaves its next launch out.
    bool admits(const Kernel& kernel) { return account_of(kernel).is_chosen && !is_skipping(); }
    /// Whether it cannot be probed, and count() would give a new shape of it an entry of its own.
    bool lists_unprobed(const Kernel& kernel);
    const std::string& name_of(const Kernel& kernel) { return account_of(kernel).name; }
    /// The entry that count() would add that launch to, if it stands for launches just like it.
    std::optional<Sink::Entry> entry_like(const Kernel& kernel, const Likeness& launch);
    /// The one that stands for the latest launch.
    Sink::Entry latest_entry() const { return latest_entry_; }
    /// Adds what is true of all the kernel's launches. Safe on any thread.
    void describe(const Kernel& kernel, Launch& launch) const;
    bool wants(const Kernel& kernel, const Likeness& launch);
    /// That of the next launch to be accounted for.
    uint64_t ordinal() const { return ordinal_; }

    // Exactly one of these is called for each launch.

    /// Finishes `launch` with all that a backend cannot know.
    void keep(const Call& call, Launch launch, const Device& device);
    /// The caller is to put its trace in `entry`, which will take about that many bytes.
    void promise(const Call& call, Sink::Entry entry, uint64_t bytes);
    /// It ran, and was not wanted.
    void count(const Kernel& kernel, const Likeness& launch);
    /// There is no trace of it, for another reason. With no `line`, that of the launch is looked for.
    void explain(const Kernel& kernel, const LaunchShape& shape, Unrecorded::Cause cause, const Message& reason,
                 SourceLine line = {});

private:
    using ShapeKey = std::array<uint32_t, 10>;

    /// The launches of one kernel and shape.
    struct Family {
        uint32_t launches = 0;                      ///< that were kept
        std::map<std::string, Sink::Entry> latest;  ///< by Likeness::scalars
    };

    struct Usage {
        uint64_t launches = 0;
        uint64_t bytes = 0;
    };

    struct Explained {
        Message reason;
        Sink::Entry entry = 0;
    };

    struct Account {
        std::string name;
        bool is_chosen = true;
        std::map<ShapeKey, Family> families;
        uint32_t variants = 0;
        std::map<Unrecorded::Cause, std::vector<Explained>> explained;
    };

    static ShapeKey key_of(const LaunchShape& shape);
    Account& account_of(const Kernel& kernel);
    bool is_full() const;
    void advance(const Kernel& kernel, Sink::Entry entry);

    Terms terms_;
    Sink& sink_;
    std::map<const Kernel*, Account> accounts_;
    uint64_t ordinal_ = 0;
    uint64_t chosen_ = 0;  ///< launches that --kernel allowed
    Sink::Entry latest_entry_ = 0;
    Usage kept_;
    /// Those of them that came after the first Terms::keep of their family, and were kept for their scalars.
    Usage variants_;
    size_t reasons_ = 0;
};

}  // namespace ww::session
