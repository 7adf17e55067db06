// The whole library.
#pragma once

#include <warpring/queue/counted_ring.h>
#include <warpring/queue/ticket_ring.h>
