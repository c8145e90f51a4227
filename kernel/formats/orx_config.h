#pragma once

#include <absl/status/statusor.h>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace orrery::formats {

/// The sections of an INI file in the orx engine's dialect, with its inheritance and references.
class OrxConfig {
 public:
  /// The most parents and references that one value may be reached through.
  static constexpr int max_depth = 64;

  struct Section {
    std::string parent;
    bool inherited_from = false;
    /// By key in lower case. A later value replaces an earlier one.
    std::map<std::string, std::string> values;
  };
  using Sections = std::map<std::string, Section, std::less<>>;

  /// Passes over lines that it cannot read, which may belong to any section.
  static absl::StatusOr<OrxConfig> parse(std::string_view content);

  [[nodiscard]] const Sections& sections() const { return sections_; }

  /// Whether a section or one of the ancestors that this file has gives the key.
  [[nodiscard]] bool has(std::string_view section, std::string_view key) const;

  /// The value, followed through parents and references. Empty if nothing gives one.
  [[nodiscard]] absl::StatusOr<std::optional<std::string_view>> find(std::string_view section,
                                                                     std::string_view key) const;

 private:
  Section& open(std::string_view heading);
  /// Prefers the exact name, since orx tells sections apart by case. Null if there is none.
  [[nodiscard]] const Section* section_named(std::string_view name) const;

  Sections sections_;
  /// The first spelling of each name, by the name in lower case.
  std::map<std::string, std::string> spellings_;
};

}  // namespace orrery::formats
