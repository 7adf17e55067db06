// Goes into the copy of the library in which the mutants are planted. WARPRING_MUTANT names the one that is live.

#include <cstdlib>
#include <type_traits>

namespace warpring::mutation {

inline const int live = std::atoi(std::getenv("WARPRING_MUTANT"));

constexpr bool is_live(int number) { return !std::is_constant_evaluated() && number == live; }

}  // namespace warpring::mutation
