// cuRAND's generators. Each becomes one of the toolkit's own for the host, which give the device's numbers.
#include <vector>

#include "api.hpp"

using namespace ww::shim;

namespace {

constexpr int kRandomLaunchFailure = 201;  // curandStatus_t

template <class... Arguments>
int call_curand(const char* name, Arguments... arguments) {
    return reinterpret_cast<int (*)(Arguments...)>(gpu().curand_function(name))(arguments...);
}

template <class Element, class... Arguments>
int generate_into(const char* name, void* generator, Element* to, size_t count, Arguments... arguments) {
    std::vector<Element> numbers(count);
    const int status = call_curand(name, generator, numbers.data(), count, arguments...);
    if (status != 0) return status;
    return cudaMemcpy(to, numbers.data(), count * sizeof(Element), cudaMemcpyDefault) == cudaSuccess
               ? 0
               : kRandomLaunchFailure;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses)
#define RANDOM extern "C" [[gnu::weak]] int
#define RANDOM_SETTING(name, Type) \
    RANDOM name(void* generator, Type value) { return call_curand(#name, generator, value); }
#define RANDOM_UNIFORM(name, Type) \
    RANDOM name(void* generator, Type* to, size_t count) { return generate_into(#name, generator, to, count); }
#define RANDOM_NORMAL(name, Type)                                                     \
    RANDOM name(void* generator, Type* to, size_t count, Type mean, Type deviation) { \
        return generate_into(#name, generator, to, count, mean, deviation);           \
    }

RANDOM curandCreateGeneratorHost(void** generator, int kind) {
    return call_curand("curandCreateGeneratorHost", generator, kind);
}
RANDOM curandCreateGenerator(void** generator, int kind) { return curandCreateGeneratorHost(generator, kind); }
RANDOM curandDestroyGenerator(void* generator) { return call_curand("curandDestroyGenerator", generator); }
RANDOM curandGenerateSeeds(void* generator) { return call_curand("curandGenerateSeeds", generator); }
RANDOM curandSetStream(void* /*generator*/, cudaStream_t /*stream*/) { return 0; }
RANDOM curandGeneratePoisson(void* generator, unsigned* to, size_t count, double mean) {
    return generate_into("curandGeneratePoisson", generator, to, count, mean);
}

RANDOM_SETTING(curandSetPseudoRandomGeneratorSeed, unsigned long long)
RANDOM_SETTING(curandSetGeneratorOffset, unsigned long long)
RANDOM_SETTING(curandSetGeneratorOrdering, int)
RANDOM_SETTING(curandSetQuasiRandomGeneratorDimensions, unsigned)
RANDOM_UNIFORM(curandGenerate, unsigned)
RANDOM_UNIFORM(curandGenerateLongLong, unsigned long long)
RANDOM_UNIFORM(curandGenerateUniform, float)
RANDOM_UNIFORM(curandGenerateUniformDouble, double)
RANDOM_NORMAL(curandGenerateNormal, float)
RANDOM_NORMAL(curandGenerateNormalDouble, double)
RANDOM_NORMAL(curandGenerateLogNormal, float)
RANDOM_NORMAL(curandGenerateLogNormalDouble, double)
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)
