// Keeps an include path of earlier releases working. It declares nothing for users.
#pragma once

#include <warpring/core/detail/unmerged_atomic_ref.h>
