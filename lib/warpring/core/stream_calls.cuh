// Keeps an include path of earlier releases working. It declares nothing for users.
#pragma once

#include <warpring/core/detail/stream_calls.cuh>
