// One use of each of staging's calls, and what it must do to the bytes.
#pragma once

#include <warpring/warpring.h>

#include <cstring>
#include <vector>

namespace warpring::testing {

struct particle {
  int place;
  char kind;
  char age;
  short charge;
  int speed[3];
};

inline constexpr std::size_t grid_width = 7;
inline constexpr std::size_t grid_height = 11;
inline constexpr std::size_t grid_pitch = 160;
inline constexpr std::size_t grid_items = grid_width * grid_height;

WARPRING_HOST_DEVICE inline particle aged(particle own) {
  return {own.place + 1, 'x', static_cast<char>(own.age + 1), 0, {own.speed[2], own.speed[0], own.speed[1]}};
}

/// Copies the grid to `flat`, and then updates two fields of each particle in the grid from that copy.
template <class Stage, class Group>
WARPRING_HOST_DEVICE void age_particles(const Group& group, Stage& stage, std::size_t first, void* rows,
                                        particle* flat) {
  const pitched_span<particle> grid{static_cast<particle*>(rows), grid_pitch, grid_width, grid_height};
  particle own{};
  stage.load(group, grid, first, own);
  stage.store(group, cuda::std::span<particle>{flat, grid_items}, first, own);
  own = {};
  if (stage.load(group, cuda::std::span<const particle>{flat, grid_items}, first, own)) own = aged(own);
  stage.store(group, grid, first, own, &particle::age, &particle::speed);
}

/// The grid, then the flat copy, then bytes that nothing may touch.
struct particle_bytes {
  static constexpr std::size_t flat = grid_pitch * grid_height;

  static std::vector<unsigned char> before() {
    std::vector<unsigned char> bytes(flat + (grid_items + 64) * sizeof(particle));
    for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<unsigned char>(i * 7 % 101);
    return bytes;
  }

  static std::vector<unsigned char> after() {
    std::vector<unsigned char> bytes = before();
    for (std::size_t i = 0; i < grid_items; ++i) {
      unsigned char* const home = &bytes[i / grid_width * grid_pitch + i % grid_width * sizeof(particle)];
      particle own{};
      std::memcpy(&own, home, sizeof own);
      std::memcpy(&bytes[flat + i * sizeof own], &own, sizeof own);
      particle changed = aged(own);
      changed = {own.place, own.kind, changed.age, own.charge, {changed.speed[0], changed.speed[1], changed.speed[2]}};
      std::memcpy(home, &changed, sizeof own);
    }
    return bytes;
  }
};

}  // namespace warpring::testing
