#pragma once

#include <map>
#include <set>

#include "replay/recorder.hpp"

namespace ww::replay {

/// Notes what each warp of one block holds, the first time that it comes to each line's matrix instruction.
class FragmentTaker final : public sim::Observer {
public:
    /// `recorder` follows the same block, and is told of everything first.
    FragmentTaker(const Recorder& recorder, uint64_t block, std::vector<values::MatrixUse>& uses)
        : recorder_(recorder), block_(block), uses_(uses) {}

    void multiplying(const sim::Group& group, const sim::Op& op, std::span<const uint32_t> chunks) override;
    void executed(const sim::Group& group, const sim::Op& op) override;

private:
    /// False if it has been taken before, or there is no more room.
    bool begin(const sim::Group& group, const sim::Op& op, values::MatrixUse::Kind kind);

    const Recorder& recorder_;
    uint64_t block_;
    std::vector<values::MatrixUse>& uses_;
    std::set<std::tuple<uint32_t, SourceLine, std::string_view>> taken_;  ///< by warp
    size_t bytes_ = 0;
    bool lacks_result_ = false;  ///< the latest use is of a product that is under way
};

}  // namespace ww::replay
