#pragma once

#include <array>
#include <map>
#include <unordered_map>

#include "analysis/requests.hpp"
#include "analysis/values/matrix.hpp"

namespace ww {

/// The whole numbers from `from` up to `to`; none at first.
struct Interval {
    int64_t from = 0;
    int64_t to = 0;

    bool operator==(const Interval&) const = default;
    int64_t length() const { return to - from; }
    bool contains(int64_t value) const { return value >= from && value < to; }
    void include(int64_t value);
    /// At most `size` of it, with `focus` as near the middle as it can be.
    Interval around(Interval focus, int64_t size) const;
};

/// One thread's use of one element. `block` is a position in Launch::blocks.
struct Touch {
    uint32_t block = 0;
    uint32_t thread = 0;
    int64_t element = 0;  ///< may lie outside the buffer

    auto operator<=>(const Touch&) const = default;
};

/// For each element that is used, the lowest thread of the lowest block that uses it.
class Owners {
public:
    struct Owner {
        uint32_t block = 0;
        uint16_t parts = 0;  ///< the sixteenths of the element that are used; none if it has no owner
        uint16_t thread : 14 = 0;
        bool is_shared : 1 = false;  ///< another thread uses some of the same bytes
        bool is_shared_by_blocks : 1 = false;
    };

    /// Null if no thread is known to use it.
    const Owner* find(int64_t element) const;
    Owner& at(int64_t element);
    size_t capacity() const { return pages_.size() << kPageBits; }

    /// Calls `visit(element, owner)`, in no order.
    template <class Visit>
    void for_each(Visit&& visit) const {
        for (const auto& [number, page] : pages_) {
            for (int64_t i = 0; i < std::ssize(page); ++i) {
                if (page[i].parts != 0) visit(number * std::ssize(page) + i, page[i]);
            }
        }
    }

private:
    static constexpr int kPageBits = 6;
    using Page = std::array<Owner, 1 << kPageBits>;

    std::unordered_map<int64_t, Page> pages_;
    int64_t last_number_ = INT64_MIN;
    Page* last_page_ = nullptr;
};

/// Which threads use which elements of one buffer. Stores and atomics count together, and loads apart.
struct IndexMap {
    /// In a 1D array the row is 0. Either may lie outside the buffer.
    struct Place {
        int64_t row = 0;
        int64_t column = 0;

        auto operator<=>(const Place&) const = default;
    };

    const Region* region = nullptr;
    Operation operation = Operation::store;
    size_t around = 0;   ///< the block that was asked for
    int64_t length = 0;  ///< in elements
    std::optional<values::Matrix> matrix;
    bool covers_launch = true;  ///< false if some accesses were not recorded, or not looked at
    bool swaps_axes = false;    ///< threadIdx.x runs down the columns

    Owners owners;
    std::vector<uint32_t> detailed_blocks;  ///< ascending: a few, with the one that was asked for
    std::vector<Touch> touches;             ///< of those blocks, sorted and distinct
    /// Threads that use nothing, where their neighbours' pattern leads outside the buffer.
    std::map<Place, Touch> outside;

    Interval reached;   ///< from the lowest element that is used to the highest
    uint64_t used = 0;  ///< elements inside the buffer, as the next two are
    uint64_t shared = 0;
    uint64_t shared_by_blocks = 0;
    uint64_t working_threads = 0;
    uint64_t turned_away = 0;
    uint64_t most_per_thread = 0;  ///< exact only if no element is shared

    int64_t rows() const { return matrix ? static_cast<int64_t>(matrix->rows) : 1; }
    int64_t columns() const { return matrix ? static_cast<int64_t>(matrix->columns) : length; }
    /// Known only from a map that covers the launch.
    uint64_t unused() const { return covers_launch ? static_cast<uint64_t>(length) - used : 0; }
    bool holds(int64_t element) const { return element >= 0 && element < length; }
    Place place_of(int64_t element) const;
    /// Nothing beside a matrix's rows.
    std::optional<int64_t> element_at(Place place) const;
    /// Of the threads from `first` up to `end` of a detailed block.
    std::span<const Touch> touches_of(uint32_t block, uint32_t first = 0, uint32_t end = UINT32_MAX) const;
};

/// Of a very large launch, only the blocks near `block` are looked at.
IndexMap map_indices(const Capture& capture, const Launch& launch, const Region& region, Operation operation,
                     std::optional<values::Matrix> matrix, size_t block);

}  // namespace ww
