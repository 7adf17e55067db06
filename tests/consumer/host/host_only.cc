#include <warpring/warpring.h>

#include <iostream>

int main() {
  const warpring::counted_ring<int> queue{warpring::host, 1};
  std::cout << to_string(queue.ref().try_push(1)) << ' ' << to_string(queue.ref().try_push(2)) << '\n';
}
