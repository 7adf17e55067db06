// Device tests that every variant runs.
#pragma once

#include <catch2/generators/catch_generators.hpp>

#include "tests/support/gpu.cuh"
#include "tools/support/variants.h"

/// In the body, `Variant` is each variant in turn, `Queue` its owner for ints, and `Ref` that one's ref. It is left out
/// for a variant whose `traits` fail the condition.
#define VARIANT_GPU_TEST(name, condition) VARIANT_GPU_TEST_AS(name, condition, INTERNAL_CATCH_UNIQUE_NAME(variant_test))
#define ALWAYS (static_cast<void>(traits), true)
#define MANY_PRODUCERS (!traits.single_producer)
#define MANY_CONSUMERS (!traits.single_consumer)

#define VARIANT_GPU_TEST_AS(title, condition, fixture)                                                \
  namespace {                                                                                         \
  struct fixture : ::warpring::testing::on_gpu {                                                      \
    template <class Variant, class Queue, class Ref = typename Queue::ref_type>                       \
    void run() const;                                                                                 \
  };                                                                                                  \
  }                                                                                                   \
  TEST_CASE_METHOD(fixture, title) {                                                                  \
    ::warpring::variants::for_each([&]<class V>(V) {                                                  \
      if constexpr (constexpr auto traits = V::template ref<int>::traits; condition) {                \
        DYNAMIC_SECTION(V::name) { this->template run<V, ::warpring::variants::owner_of<V, int>>(); } \
      }                                                                                               \
    });                                                                                               \
  }                                                                                                   \
  template <class Variant, class Queue, class Ref>                                                    \
  void fixture::run() const
