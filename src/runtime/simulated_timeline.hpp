#pragma once

#include "../../shims/sim/bridge.hpp"
#include "runtime/activity_log.hpp"
#include "sim/streams/timetable.hpp"

namespace ww::runtime {

/// Puts a simulated program's work on the timetable, and that in its log. The shims call it under their own lock.
class SimulatedTimeline final : public bridge::Timeline {
public:
    SimulatedTimeline(const sim::Profile& profile, ActivityLog& log) : timetable_(profile), log_(log) {}

    void turn_to(uint64_t stream, bool is_legacy, bool is_blocking) override {
        timetable_.turn_to({stream, is_legacy, is_blocking});
    }
    double position() override { return timetable_.position().count; }
    void move_to(double time) override { timetable_.move_to({time}); }
    double record_event() override { return timetable_.record_event().count; }
    void begin_graph() override { is_in_graph_ = true; }
    void end_graph() override;
    void wait(Awaited awaited, double event_time) override;

    /// Null if it has no place in the log.
    Deed* launch(const sim::SharedSms::Guest& guest, const std::string& kernel);
    void copy(bridge::MemoryKind to, bridge::MemoryKind from, uint64_t bytes);
    void fill(uint64_t bytes);

private:
    Deed* add(Deed deed, sim::Period period);
    void pay_for_call();

    sim::Timetable timetable_;
    ActivityLog& log_;
    bool is_in_graph_ = false;
};

}  // namespace ww::runtime
