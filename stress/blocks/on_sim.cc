// The building blocks in the simulator.
#include "stress/blocks/simulated_suite.h"
#include "stress/blocks/small_suites.h"
#include "stress/blocks/suites.h"

namespace warpring::stress {
namespace {

template <class Suite>
struct in_sim {
  static bool enrol(const char* name) {
    const std::map<std::string, small_scenarios> small{{"append_buffer", small_append_buffer()},
                                                       {"bump_pool", small_bump_pool()},
                                                       {"free_list", small_free_list()},
                                                       {"index_pool", small_index_pool()}};
    simulated_variant variant = simulate_suite<Suite>(name);
    if (small.contains(name)) variant.small = small.at(name);
    return stress::enrol(variant);
  }
};

[[maybe_unused]] const bool enrolled = enrol_suites<in_sim>();

}  // namespace
}  // namespace warpring::stress
