#pragma once

#include <set>

#include "cli/display.hpp"

namespace ww::cli {

/// Turns findings into an exit status, for a grader or a CI job.
class FailOn {
public:
    struct Verdict {
        int status = 0;
        /// What was found, or why it cannot be told; with status 0, what was taken on trust, if anything.
        Message reason;
    };

    /// Each of `lists` is words joined by commas. Throws InputError for a word that is no kind of finding.
    explicit FailOn(const std::vector<std::string>& lists);

    bool is_set() const { return !kinds_.empty(); }

    /// Has `--probes auto` sample no events if a sample could not clear the launch.
    void demand_evidence(Request& request) const;

    /// kFoundChosenKind; else kCouldNot if one could hide in what was not recorded; else kDone.
    Verdict judge(const std::vector<const Capture*>& captures, const Runs& launches, bool is_interrupted) const;

    /// Judges, and logs the reason.
    int status(const std::vector<const Capture*>& captures, const Runs& launches) const;

private:
    std::set<std::string_view> names_found(const std::vector<const Capture*>& captures, const Runs& launches) const;

    std::set<const FindingKind*> kinds_;
    std::set<const FindingKind*> named_;  ///< of those, one by one: their checks must have been made
    bool takes_notes_ = false;            ///< even a finding that is less than its kind counts
};

/// For a run with --expect: kFoundChosenKind if an output was wrong, and kCouldNot if none was compared. Logs why.
int status_of_expectations(const Capture& capture);

}  // namespace ww::cli
