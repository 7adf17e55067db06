#include <warpring/warpring.h>

#include <iostream>
#include <string>

int main() {
  const warpring::counted_ring<int> queue{warpring::host, 1};
#ifdef STRING_PAYLOAD
  const warpring::counted_ring<std::string> strings{warpring::host, 1};
#endif
#ifdef STREAM_WITHOUT_NVCC
  const warpring::counted_ring<int> on_device{nullptr, 1};
#endif
#ifdef NOT_A_GROUP
  static_cast<void>(queue.ref().try_push(1, true));
#endif
#ifdef TOO_MANY_MARKS
  const warpring::marked_ptr<int, 3> marked{nullptr};
#endif
#ifdef FIELDS_TOO_WIDE
  const warpring::packed_word<unsigned, warpring::field<30>, warpring::field<3>> packed{};
#endif
  std::cout << to_string(queue.ref().try_push(1)) << ' ' << to_string(queue.ref().try_push(2)) << '\n';
}
