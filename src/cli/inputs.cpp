#include "cli/inputs.hpp"

#include "plan/given_arguments.hpp"
#include "target/target.hpp"

namespace ww::cli {
namespace {

void add_files_of(const Request& request, std::vector<Path>& files) {
    files.emplace_back(request.target);
    if (extension_of(request.target) == ".wwcap") return;
    const Target target = open_target(request);
    for (Path& file : target.files_read()) files.push_back(std::move(file));
    for (Path& file : array_files(request.launch, target.header)) files.push_back(std::move(file));
    if (extension_of(request.device) == ".json") files.emplace_back(request.device);
    for (const std::string& word : request.expectations) files.emplace_back(word.substr(word.find('=') + 1));
    for (const std::string& word : request.program_arguments) {
        files.emplace_back(word);
        if (const size_t equals = word.find('='); equals != std::string::npos)
            files.emplace_back(word.substr(equals + 1));
    }
}

}  // namespace

std::vector<Path> files_read_by(const std::vector<Request>& requests) {
    std::vector<Path> files;
    for (const Request& request : requests) add_files_of(request, files);
    return files;
}

}  // namespace ww::cli
