#pragma once

#include <vector>

#include "kernel/job.hpp"
#include "signature/signature.hpp"

namespace ww::check {

/// Names the memory of one launch, and gives it its types. It reads the source, so it is for what is reported.
class Atlas {
public:
    /// All must outlive the atlas.
    struct Facts {
        const Signature& signature;
        const std::vector<Bytes>& parameters;
        const std::vector<SourceFile>& sources;
        const Launch* launch = nullptr;  ///< its trace, if it has one, whose values know types best
    };

    Atlas(const Facts& facts, std::vector<Allocation> allocations, std::vector<Region> shared = {});

    /// The array that holds a global or shared address. Where its type is not known, its elements have
    /// `access_bytes`. It has no bytes if nothing holds the address.
    values::Array array_at(uint64_t address, uint32_t access_bytes) const;
    /// The same for one of several shared arrays that may lie at one address.
    values::Array array_of(const Region& shared, uint32_t access_bytes) const;
    /// The same for a part of a thread's stack, which `user` reaches.
    values::Array own_array(checks::Extent extent, const checks::Witness& user) const;

    /// Gives an incident the array that its first witness is in. Its witnesses and extents have addresses for
    /// offsets, which become offsets in that array.
    void place(checks::Incident& incident) const;

private:
    values::Array global_array(const Allocation& allocation, uint64_t address, uint32_t access_bytes) const;

    Facts facts_;
    std::vector<Allocation> allocations_;
    std::vector<Region> shared_;
};

/// Makes `memory` the incident's, as Atlas::place() does, and cuts the extents to it.
void place_in(checks::Incident& incident, values::Array memory);

/// One with no name, and of unsigned elements.
values::Array untyped_array(uint64_t base, uint64_t bytes, uint32_t element_bytes);

/// Gives an array that C type, if it is a number or a vector of them. Says whether it did.
bool give_type(values::Array& array, std::string_view type);

}  // namespace ww::check
