#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace warpglass {

/// Another program. Its arguments reach it as they are, with no shell in between. It has a process group of
/// its own, so that Ctrl-C leaves it to finish its file. It is killed if it outlives this object.
class ChildProcess {
 public:
  /// The child can read `attachment` from descriptor 3. Throws RunError if it cannot start.
  ChildProcess(const std::filesystem::path& program, std::vector<std::string> arguments,
               std::string_view attachment = {});
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  // These two throw RunError, with the child's last words, if it fails or hangs.
  /// Writes to its standard input.
  void feed(std::span<const std::uint8_t> bytes);
  /// Closes its input, and waits for it to end.
  void finish();

  void interrupt() const;
  /// Never waits.
  bool has_ended();
  /// Once it has ended: nothing if it succeeded, and else how it ended.
  [[nodiscard]] std::optional<std::string> failure() const;

  /// All that it has written so far; or no more than the last `most` bytes.
  [[nodiscard]] std::string output(std::size_t most = std::string::npos) const { return output_.tail(most); }
  [[nodiscard]] std::string errors(std::size_t most = std::string::npos) const { return errors_.tail(most); }

 private:
  class Descriptor {
   public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { reset(); }

    void reset(int number = -1);
    [[nodiscard]] int number() const { return number_; }
    [[nodiscard]] std::string tail(std::size_t most) const;

   private:
    int number_;
  };

  /// Waits a moment, for room in its input if that is open.
  void wait_a_little();
  [[noreturn]] void fail(const std::string& how) const;

  std::string name_;
  // Files in memory, not pipes: they never fill up and block the child, and they outlast this program.
  Descriptor output_;
  Descriptor errors_;
  Descriptor input_;
  int id_ = 0;
  std::optional<int> status_;
  int idle_waits_ = 0;
  double cpu_seconds_ = 0;
};

}  // namespace warpglass
