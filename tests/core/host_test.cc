// The owner, payloads, kept streams and time limits, without a GPU.
#include <warpring/warpring.h>

#include <future>
#include <limits>
#include <memory_resource>

#include "tests/support/matchers.h"

using namespace std::chrono_literals;
using namespace warpring;

namespace {

class counting_resource final : public std::pmr::memory_resource {
 public:
  std::size_t held = 0;

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    held += bytes;
    return std::pmr::new_delete_resource()->allocate(bytes, alignment);
  }
  void do_deallocate(void* address, std::size_t bytes, std::size_t alignment) override {
    held -= bytes;
    std::pmr::new_delete_resource()->deallocate(address, bytes, alignment);
  }
  [[nodiscard]] bool do_is_equal(const std::pmr::memory_resource& other) const noexcept override {
    return this == &other;
  }
};

struct counts_copies {
  counts_copies() = default;
  counts_copies(const counts_copies& other) : copies{other.copies + 1} {}
  int copies;
};

struct vouched_for {
  vouched_for() = default;
  vouched_for(const vouched_for& other) : value{other.value} {}  // NOLINT(modernize-use-equals-default)
  int value;
};

struct alignas(4096) mostly_padding {
  int value = 0;
};

template <class Member>
struct holder {
  int before;
  Member members[2];
  char after;
};

}  // namespace

template <>
inline constexpr bool warpring::is_bitwise_copyable<vouched_for> = true;

static_assert(detail::assigned_bytes<mostly_padding> == sizeof(int));
static_assert(is_bitwise_copyable<holder<holder<vouched_for>>>);
static_assert(!is_bitwise_copyable<counts_copies>);
static_assert(!is_bitwise_copyable<holder<counts_copies>>);
static_assert(!is_bitwise_copyable<holder<std::string>>);

TEST_CASE("a thread's own stream is the legacy stream to all others, also after that thread has ended") {
  const auto numbered = [](std::uintptr_t number) { return reinterpret_cast<stream_t>(number); };
  const auto in_a_new_thread = [](auto work) { return std::async(std::launch::async, work).get(); };
  for (stream_t own : {numbered(0), numbered(detail::kept_stream::per_thread)}) {
    CHECK(detail::kept_stream{own}.handle() == own);
    const auto kept = in_a_new_thread([&] { return detail::kept_stream{own}; });
    CHECK(in_a_new_thread([&] { return kept.handle(); }) == numbered(detail::kept_stream::legacy));
  }
  const detail::kept_stream created{numbered(4096)};
  CHECK(in_a_new_thread([&] { return created.handle(); }) == numbered(4096));
}

TEST_CASE("an owner moves without moving its items, and frees its memory once") {
  counting_resource resource;
  {
    ticket_ring<int> first{host, 4, resource};
    const std::size_t one_queue = resource.held;
    CHECK(one_queue >= ticket_ring_ref<int>::storage_bytes(4));
    const auto queue = first.ref();
    ticket_ring<int> second{host, 9, resource};
    second = std::move(first);
    CHECK(resource.held == one_queue);
    CHECK(queue.try_push(1) == status::ok);
    CHECK(second.size(host) == 1);
    CHECK(second.capacity() == 4);
    CHECK_REFUSED(first.ref(), argument_error, "moved from");  // NOLINT(bugprone-use-after-move)
  }
  CHECK(resource.held == 0);
}

TEST_CASE("a failed allocation names its size") {
  CHECK_REFUSED((ticket_ring<int>{host, 4, *std::pmr::null_memory_resource()}), allocation_error,
                "cannot allocate " + std::to_string(ticket_ring_ref<int>::storage_bytes(4) + 8) + " bytes");
}

TEST_CASE("a time limit never overflows") {
  using fractional = std::chrono::duration<double>;
  constexpr std::int64_t longest = std::int64_t{1} << 62;
  CHECK(time_limit{3us}.nanoseconds() == 3000);
  CHECK(time_limit{cuda::std::chrono::seconds{2}}.nanoseconds() == 2'000'000'000);
  CHECK(time_limit{std::chrono::hours::max()}.nanoseconds() == longest);
  CHECK(time_limit{fractional{std::numeric_limits<double>::infinity()}}.nanoseconds() == longest);
  CHECK(time_limit{std::chrono::hours::min()}.nanoseconds() == 0);
  CHECK(time_limit{fractional{std::numeric_limits<double>::quiet_NaN()}}.nanoseconds() == 0);
}
