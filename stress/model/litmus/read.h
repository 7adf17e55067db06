// Reads a PTX litmus test, in the dialect of herd's format that Dartagnan's tests have. docs/memory-model.md has it.
#pragma once

#include <string_view>

#include "stress/model/litmus/test.h"

namespace warpring::litmus {

/// Throws `unsupported` for what the model lacks, such as barriers and proxies, and `std::runtime_error` for a mistake.
test read_test(std::string_view text);

}  // namespace warpring::litmus
