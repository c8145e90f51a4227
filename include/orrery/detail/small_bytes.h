#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

namespace orrery::detail {

/// The longest payload that an event holds without allocating.
inline constexpr std::size_t inline_payload_bytes = 31;

/// Bytes being written, which need no allocation while they would fit in an event.
class SmallBytes {
 public:
  void push_back(char byte) {
    if (size_ < small_.size()) [[likely]] {
      small_[size_++] = byte;
    } else {
      append(&byte, 1);
    }
  }

  void append(const char* bytes, std::size_t count) {
    if (size_ + count <= small_.size()) {
      std::string_view(bytes, count).copy(small_.data() + size_, count);
    } else {
      if (large_.empty()) large_.assign(small_.data(), size_);
      large_.append(bytes, count);
    }
    size_ += count;
  }

  [[nodiscard]] std::string_view view() const {
    return {size_ <= small_.size() ? small_.data() : large_.data(), size_};
  }

 private:
  std::size_t size_ = 0;
  std::array<char, inline_payload_bytes> small_{};
  std::string large_;
};

}  // namespace orrery::detail
