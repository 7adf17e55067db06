// The building blocks in the simulator.
#include "stress/blocks/simulated_suite.h"
#include "stress/blocks/suites.h"

namespace warpring::stress {
namespace {

template <class Suite>
struct in_sim {
  static bool enrol(const char* name) { return stress::enrol(simulate_suite<Suite>(name)); }
};

[[maybe_unused]] const bool enrolled = enrol_suites<in_sim>();

}  // namespace
}  // namespace warpring::stress
