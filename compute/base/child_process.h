// ChildProcess: runs another program, such as ffmpeg, and collects what it prints.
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

  // These three throw RunError, with the child's first error message, if it fails or hangs.
  /// Writes to its standard input.
  void feed(std::span<const std::uint8_t> bytes);
  /// Reads what the child has written back to the socket that is its standard input. Waits a moment if there
  /// is nothing, and returns how many bytes came.
  std::size_t receive(std::span<std::uint8_t> bytes);
  /// Closes its input, and waits for it to end.
  void finish();
  /// A child that takes no input and uses no CPU for this long has hung. A slow one is given all it needs.
  void set_hang_seconds(int seconds) { hang_seconds_ = seconds; }

  /// The file in memory that is the child's descriptor 3.
  [[nodiscard]] int attachment() const { return attachment_.number(); }

  /// Asks it to end, with SIGTERM.
  void interrupt() const;
  /// Never waits.
  bool has_ended();
  /// Says how a child that has ended failed. It is empty if the child succeeded.
  [[nodiscard]] std::optional<std::string> failure() const;

  /// What it has written so far to its standard output or error, up to the last `max_bytes`.
  [[nodiscard]] std::string output(std::size_t max_bytes = std::string::npos) const {
    return output_.tail(max_bytes);
  }
  [[nodiscard]] std::string errors(std::size_t max_bytes = std::string::npos) const {
    return errors_.tail(max_bytes);
  }

 private:
  class Descriptor {
   public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { reset(); }

    void reset(int number = -1);
    [[nodiscard]] int number() const { return number_; }
    [[nodiscard]] std::string tail(std::size_t max_bytes) const;

   private:
    int number_;
  };

  /// Waits a moment. If the child's input is open, the wait ends as soon as there is room in it.
  void wait_briefly();
  [[noreturn]] void fail(const std::string& how) const;

  std::string name_;
  // These are files in memory, not pipes, so they never fill up and block the child, and they outlast this
  // program.
  Descriptor output_;
  Descriptor errors_;
  Descriptor attachment_;
  Descriptor input_;
  int id_ = 0;
  std::optional<int> status_;
  int hang_seconds_ = 20;
  int idle_waits_ = 0;
  double cpu_seconds_ = 0;
};

}  // namespace warpglass
