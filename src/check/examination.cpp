#include "check/examination.hpp"

#include <algorithm>

#include "sim/exec/context.hpp"

namespace ww::check {

uint64_t Examination::value_of(const Roots::value_type& root) const {
    const auto& [name, offset] = root;
    const auto& declared = job_.kernel->parameters;
    if (const auto parameter = std::ranges::find(declared, name, &ptx::Variable::name);
        parameter != declared.end()) {
        const auto position = static_cast<size_t>(parameter - declared.begin());
        Bytes bytes = position < parameters_.size() ? parameters_[position] : Bytes();
        bytes.resize(bytes.size() + sizeof(uint64_t));
        return pointer_in(bytes, static_cast<size_t>(offset));
    }
    const auto variable = std::ranges::find(memory_, name, &Allocation::name);
    return name.empty() || variable == memory_.end() ? 0 : variable->base;
}

Stage::Target Examination::target_of(const Script::Reach& reach) const {
    Stage::Target target;
    for (const auto& root : reach.may_be_global ? reach.roots : Roots{}) {
        const uint64_t pointer = value_of(root);
        Contents::Buffer* const buffer = contents_.find(pointer);
        if (root.first.empty() || (buffer != nullptr && target.buffer != nullptr)) return {};
        if (buffer != nullptr) target = {buffer, pointer};
    }
    return target;
}

void Examination::begin(sim::LaunchState& launch) {
    const Script& script = scripts_.try_emplace(job_.kernel, job_, launch.program).first->second;
    program_ = &launch.program;
    BlockWatch::watch(script, launch);
    for (const Allocation& allocation : memory_) contents_.adopt(allocation.base, allocation.bytes);

    Stage stage{script, contents_, job_.shape};
    for (const Script::SharedArray& array : script.shared) {
        stage.shared.push_back(array.region);
        if (array.is_dynamic) stage.shared.back().bytes = job_.shape.dynamic_shared;
    }
    std::set<const Contents::Buffer*> used;
    for (size_t i = 0; i < script.reaches.size(); ++i) {
        const Stage::Target& target = stage.targets.emplace_back(target_of(script.reaches[i]));
        if (target.buffer != nullptr) used.insert(target.buffer);
        if (script.code.instructions[i].is_load() || !script.reaches[i].may_be_global) continue;
        writes_anywhere_ |= target.buffer == nullptr;
        if (target.buffer != nullptr) may_write_.insert(target.buffer);
    }
    for (Stage::Target& target : stage.targets)
        target.is_quiet = !writes_anywhere_ &&
                          (may_write_.empty() || (target.buffer != nullptr && !may_write_.contains(target.buffer)));
    uint64_t bytes = 0;
    for (const Contents::Buffer* buffer : used) bytes += buffer->bytes;
    evidence_ = std::make_unique<Evidence>(std::move(stage), bytes);
}

std::shared_ptr<sim::Observer> Examination::observe(uint64_t block) {
    return std::make_shared<BlockWatch>(evidence_->stage, evidence_->detector, block, *program_);
}

void Examination::finished(const sim::BlockResult& result, sim::Observer& observer) {
    auto& watch = dynamic_cast<BlockWatch&>(observer);
    Evidence& all = *evidence_;
    all.detector.take(watch.races);
    watch.footprints.add_to(all.footprints);
    add_trespasses(all.trespasses, watch.trespasses);
    for (auto& [op, read] : watch.taint.found()) {
        const uint64_t threads = read.threads;
        const auto [entry, is_new] = all.stale_reads.try_emplace(op, std::move(read));
        if (!is_new) entry->second.threads += threads;
    }
    if (all.stray.what.empty()) all.stray = result.stray;
    all.has_printed |= !result.printed.empty();
    ++all.blocks;
}

void Examination::discard() {
    evidence_->blocks = 0;
    settle();
    evidence_.reset();
}

void Examination::settle() {
    if (!evidence_ || (writes_anywhere_ && !evidence_->has_every_block())) contents_.apply({});
    if (!evidence_) return;
    for (const auto& [pointer, footprint] : evidence_->footprints) {
        if (footprint.written.empty()) continue;
        Contents::Buffer& buffer = *footprint.buffer;
        const uint64_t from = footprint.written.from - buffer.base;
        const uint64_t end = footprint.written.end - buffer.base;
        for (Bitmap* bits : {&buffer.stored, &buffer.updated}) {
            if (!buffer.is_whole()) buffer.known.add(*bits, from, end);
            bits->clear(from, end);
        }
        buffer.learn();
        buffer.is_touched = true;
        buffer.first_write = {};
    }
    // Blocks that were begun and never finished have left bits too.
    for (Contents::Buffer* buffer : evidence_->has_every_block() ? std::set<Contents::Buffer*>{} : may_write_) {
        buffer->first_unknown = buffer->bytes;
        buffer->stored = Bitmap(buffer->bytes);
        buffer->updated = Bitmap(buffer->bytes);
    }
}

}  // namespace ww::check
