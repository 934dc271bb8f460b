#include "views/parts/footer.hpp"

#include "analysis/provenance.hpp"
#include "analysis/values/provenance.hpp"

namespace ww::viz {

Message launch_footer(const Subject& subject) {
    const Launch& launch = subject.launch;
    if (!subject.state.slide) return provenance(subject.capture, launch);
    const bool is_whole = subject.view.needs_events ? launch.has_every_event() : launch.has_every_block();
    return verbatim(List{List::Style::dots,
                         {origin_of(subject.capture),
                          is_whole ? Message() : say("gap.some", "only part of the launch was recorded")}});
}

Footer footer_of(const Subject& subject) {
    const Launch& launch = subject.launch;
    const values::Block* block = subject.block_values();
    const bool is_of_values = subject.view.needs_values && !launch.values.empty();
    Footer footer;
    if (!is_of_values) footer.of_launch = launch_footer(subject);
    if (!is_of_values && (!subject.view.adds_values || block == nullptr)) return footer;

    footer.of_values = values::provenance(subject.capture, launch);
    if (subject.state.slide) {
        const bool is_said = subject.capture.origin == Origin::simulated && (!is_of_values || subject.is_compared);
        footer.of_values =
            is_said ? Message() : say("footer.values-simulated", "The values are simulated, not measured");
    }
    footer.warning = launch.values.difference;
    if (!is_of_values) return footer;
    List parts{List::Style::dots, {footer.of_values}};
    parts.items.insert(parts.items.end(), launch.values.notes.begin(), launch.values.notes.end());
    footer.of_values = verbatim(parts);
    if (block != nullptr && !block->stopped.empty())
        footer.warning = sentences({say("footer.values-end-early", "The values of {block} end early: {cause}.",
                                        subject.block_name(subject.block), block->stopped),
                                    footer.warning});
    return footer;
}

std::vector<std::string> lines_of(const std::vector<Message>& messages) {
    std::vector<std::string> lines;
    for (const Message& message : messages) {
        if (!message.empty()) lines.push_back(message.text());
    }
    return lines;
}

}  // namespace ww::viz
