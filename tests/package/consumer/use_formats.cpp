#include <orrery/formats.h>

#include <iostream>

int main() {
  const auto clocks = orrery::parse_clock_ini("[Logic]\nFrequency = 25\n");
  if (!clocks.ok()) {
    std::cout << clocks.status() << '\n';
    return 1;
  }
  for (const auto& [name, options] : *clocks) {
    std::cout << name << " at " << options.frequency.numerator() << '\n';
  }
}
