// A program of the driver's API that knows nothing of warpwatch. It launches `bump(int* data, int n)` from a file.
// usage: mock_client IMAGE MODE LAUNCHES
// MODE is by-name, by-address, threads, two-gpus, detaching, refused, faulting, aborting, crashing, terminated or
// surviving.
#include <dlfcn.h>

#include <array>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

namespace {

class ClientsDriver {
public:
    explicit ClientsDriver(bool by_address) : by_address_(by_address) {}

    template <class... Arguments>
    int operator()(const std::string& name, Arguments... arguments) const {
        void* function = dlsym(library_, (name + "_v2").c_str());
        if (function == nullptr) function = dlsym(library_, name.c_str());
        if (by_address_)
            reinterpret_cast<int (*)(const char*, void**, int, uint64_t, void*)>(
                dlsym(library_, "cuGetProcAddress_v2"))(name.c_str(), &function, 13000, 0, nullptr);
        return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
    }

private:
    void* library_ = dlopen("libcuda.so.1", RTLD_NOW);
    bool by_address_;
};

/// With a handler that calls the one before it, as libraries' do.
void survive_termination() {
    static const auto earlier = std::signal(SIGTERM, SIG_IGN);
    std::signal(SIGTERM, [](int signal) {
        if (earlier != SIG_DFL) earlier(signal);
    });
    std::raise(SIGTERM);
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 4) return 2;
    const std::string mode = argv[2];
    const int launches = std::stoi(argv[3]);
    const ClientsDriver cu(mode == "by-address");
    cu("cuInit", 0);
    const auto load = [&](int device) {
        std::ifstream file(argv[1], std::ios::binary);
        std::string image(std::istreambuf_iterator<char>(file), {});
        void* context = nullptr;
        void* module = nullptr;
        void* kernel = nullptr;
        cu("cuDevicePrimaryCtxRetain", &context, device);
        cu("cuCtxSetCurrent", context);
        cu("cuModuleLoadData", &module, image.data());
        image.assign(image.size(), 'x');  // as the driver allows
        cu("cuModuleGetFunction", &kernel, module, "bump");
        return std::pair(context, kernel);
    };

    const auto work = [&](std::pair<void*, void*> loaded) {
        const auto [context, kernel] = loaded;
        cu("cuCtxSetCurrent", context);
        int n = 100;
        std::vector<int> data(static_cast<size_t>(n), 1);
        uint64_t buffer = 0;
        void* stream = nullptr;
        cu("cuStreamCreate", &stream, 0);
        cu("cuMemAlloc", &buffer, data.size() * sizeof(int));
        cu("cuMemcpyHtoD", buffer, data.data(), data.size() * sizeof(int));
        uint64_t target = mode == "faulting" ? 8 : buffer;
        std::array<void*, 2> arguments{&target, &n};
        int status = 0;
        for (int i = 0; i < launches; ++i)
            status = cu("cuLaunchKernel", kernel, 2, 1, 1, mode == "refused" ? 2000 : 64, 1, 1, 0, stream,
                        arguments.data(), nullptr);
        const int waited = cu("cuStreamSynchronize", stream);
        cu("cuMemcpyDtoH", data.data(), buffer, data.size() * sizeof(int));
        std::printf("%d %d %d\n", status, waited, std::accumulate(data.begin(), data.end(), 0));
    };
    const auto first = load(0);
    const std::jthread other = mode == "threads" ? std::jthread(work, first) : std::jthread();
    work(first);
    if (mode == "detaching") cu("cuCtxDetach", first.first);
    std::fflush(stdout);
    if (mode == "aborting") std::abort();
    if (mode == "crashing") std::raise(SIGSEGV);
    if (mode == "terminated") std::raise(SIGTERM);
    if (mode == "surviving") survive_termination();
    if (mode != "two-gpus") return 0;
    work(load(1));
    work(first);
}
