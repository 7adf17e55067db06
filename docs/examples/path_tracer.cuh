// The steps of a wavefront path tracer. Each takes one ray, and pushes what follows from it to a list for a later step.
// A `List` is anything with `try_push(ray)`.
#pragma once

#include <thrust/device_vector.h>
#include <thrust/system/cuda/error.h>
#include <thrust/system_error.h>
#include <warpring/warpring.h>

#include <array>

namespace tracer {

inline constexpr unsigned bounces = 8;
inline constexpr unsigned materials = 3;
inline constexpr unsigned sphere_count = 32;

struct alignas(16) ray {
  float3 origin;
  float3 direction;
  float3 colour;
  unsigned pixel;
  unsigned dice;
  unsigned sphere;  ///< The one that it has hit.
};

__device__ inline float3 operator+(float3 a, float3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
__device__ inline float3 operator*(float factor, float3 a) { return {factor * a.x, factor * a.y, factor * a.z}; }
__device__ inline float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
__device__ inline float3 unit(float3 a) { return rsqrtf(dot(a, a)) * a; }

/// From 0 to 1, by O'Neill's PCG (2014).
__host__ __device__ inline float roll(unsigned& dice) {
  dice = dice * 747796405U + 2891336453U;
  const unsigned word = (dice >> ((dice >> 28) + 4) ^ dice) * 277803737U;
  return static_cast<float>(word >> 22 ^ word) * 0x1p-32F;
}

struct sphere {
  float3 centre;
  float radius;
};

/// Small spheres inside a large one, so that no ray escapes.
struct scene {
  scene() {
    unsigned dice = 1;
    for (sphere& each : spheres) each = {{8 * roll(dice) - 4, 8 * roll(dice) - 4, 5 * roll(dice) - 1}, 0.9F};
    spheres[0] = {{0, 0, 0}, 9};
  }

  sphere spheres[sphere_count];
};

/// What a pixel's path has gathered. A pixel has one ray at a time, so this needs no atomics.
struct exposure {
  float light;
  unsigned hits;
};

/// One thread for each pixel of a square picture.
template <class List>
__global__ void generate(unsigned side, List rays) {
  const unsigned pixel = blockIdx.x * blockDim.x + threadIdx.x;
  const auto across = [&](unsigned at) { return 2.0F * static_cast<float>(at) / static_cast<float>(side) - 1; };
  const float3 direction = unit({across(pixel % side), across(pixel / side), 1});
  rays.try_push(ray{{0, 0, -4}, direction, {1, 1, 1}, pixel, pixel * 0x9E3779B1U, 0});
}

/// Moves a ray to the nearest sphere, and sorts it by that one's material.
template <class List>
struct intersect {
  __device__ void operator()(ray path) const {
    constexpr float nearest_allowed = 1e-3F;
    float nearest = INFINITY;
    for (unsigned i = 0; i < sphere_count; ++i) {
      const float3 offset = path.origin + -1 * world.spheres[i].centre;
      const float along = dot(offset, path.direction);
      const float square = along * along - dot(offset, offset) + world.spheres[i].radius * world.spheres[i].radius;
      if (square <= 0) continue;
      const float entry = -along - sqrtf(square);
      const float distance = entry > nearest_allowed ? entry : -along + sqrtf(square);
      if (distance <= nearest_allowed || distance >= nearest) continue;
      nearest = distance;
      path.sphere = i;
    }
    if (nearest == INFINITY) return;
    path.origin = path.origin + nearest * path.direction;
    for (unsigned material = 0; material < materials; ++material) {
      if (path.sphere % materials == material) hits[material].try_push(path);
    }
  }

  scene world;
  List hits[materials];
};

/// Adds a ray's light to its pixel, and usually reflects it.
template <class List>
struct shade {
  __device__ void operator()(ray path) const {
    const float3 normal = unit(path.origin + -1 * spheres[path.sphere].centre);
    const float3 blur{roll(path.dice) - 0.5F, roll(path.dice) - 0.5F, roll(path.dice) - 0.5F};
    path.direction = unit(path.direction + -2 * dot(normal, path.direction) * normal + roughness * blur);
    path.colour = {0.8F * path.colour.x, 0.7F * path.colour.y, 0.9F * path.colour.z};
    film[path.pixel] = {film[path.pixel].light + path.colour.x, film[path.pixel].hits + 1};
    if (!last && roll(path.dice) < 0.85F) rays.try_push(path);
  }

  const sphere* spheres;
  exposure* film;
  float roughness;
  bool last;
  List rays;
};

/// The scene and the film of a picture with `side` squared pixels, which is a multiple of 256.
struct studio {
  [[nodiscard]] unsigned pixels() const { return side * side; }

  template <class List>
  [[nodiscard]] shade<List> shader(unsigned material, unsigned bounce, List rays) {
    return {spheres.data().get(), film.data().get(), 0.5F * static_cast<float>(material + 1), bounce + 1 == bounces,
            rays};
  }

  cudaStream_t stream;
  unsigned side;
  scene world{};
  thrust::device_vector<sphere> spheres{std::begin(world.spheres), std::end(world.spheres)};
  thrust::device_vector<exposure> film = thrust::device_vector<exposure>(pixels());
};

/// The lists between the steps. The host never learns how many rays they hold.
struct pipeline {
  using buffer = warpring::append_buffer<ray>;
  using list = buffer::ref_type;

  explicit pipeline(studio& set) : set{set} {}

  void trace_async() {
    generate<<<set.pixels() / 256, 256, 0, set.stream>>>(set.side, rays.ref());
    if (const cudaError_t code = cudaGetLastError(); code != cudaSuccess) {
      throw thrust::system_error{code, thrust::cuda_category()};
    }
    for (unsigned bounce = 0; bounce < bounces; ++bounce) {
      rays.consume_async(set.stream, intersect<list>{set.world, {hits[0].ref(), hits[1].ref(), hits[2].ref()}});
      for (unsigned material = 0; material < materials; ++material) {
        hits[material].consume_async(set.stream, set.shader(material, bounce, rays.ref()));
      }
    }
  }

  studio& set;
  buffer rays{set.stream, set.pixels()};
  std::array<buffer, materials> hits{
      {{set.stream, set.pixels()}, {set.stream, set.pixels()}, {set.stream, set.pixels()}}};
};

}  // namespace tracer
