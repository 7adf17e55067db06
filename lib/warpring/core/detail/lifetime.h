// How refs learn, in the checked mode, that their owner is gone. They read a word that is never freed, and that is set
// when the owner's memory is.
#pragma once

#include <warpring/core/buffer.h>
#include <warpring/core/detail/ref_checks.h>

#include <forward_list>
#include <mutex>

namespace warpring::detail {

/// Gives out such words in host memory. device_lifetime.cuh has the same for the device.
struct host_lifetime_resource {
  static void* allocate(stream_t /*stream*/, std::size_t /*bytes*/, std::size_t /*alignment*/) {
    static std::mutex guard;
    static std::forward_list<u32>& words = *new std::forward_list<u32>;
    const std::lock_guard lock{guard};
    return &words.emplace_front(0);
  }

  static void deallocate(stream_t /*stream*/, void* word, std::size_t /*bytes*/, std::size_t /*alignment*/) {
    check_word(*static_cast<u32*>(word)).store(1, relaxed);
  }
};

/// An owner's word, as a buffer that `make()` returns. Unless `Checked`, there is none.
template <bool Checked = is_checked<native_machine>>
class lifetime {
 public:
  template <class Make>
  explicit lifetime(Make /*make*/) {}
  static void free_on(stream_t /*stream*/) {}
  [[nodiscard]] static const u32* gone() { return nullptr; }
};

template <>
class lifetime<true> {
 public:
  template <class Make>
  explicit lifetime(Make make) : word_{make()} {}
  void free_on(stream_t stream) { word_.free_on(stream); }
  [[nodiscard]] const u32* gone() const { return reinterpret_cast<const u32*>(word_.data()); }

 private:
  buffer word_;
};

inline buffer host_lifetime_word() { return {nullptr, sizeof(u32), erase_resource(host_lifetime_resource{})}; }

}  // namespace warpring::detail
