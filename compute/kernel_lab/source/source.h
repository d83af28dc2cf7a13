// Source: the user's CUDA with the headers from its own folder, and the device code that is left of it.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "compute/data/listing.h"
#include "compute/kernel_lab/source/declarations.h"
#include "compute/kernel_lab/tracer/launch.h"

namespace warpglass::kernel_lab {

/// What the compiler calls the user's file.
inline constexpr std::string_view main_file_name = "source.cu";

/// Its tokens point into its text, so it stays where it is made.
struct SourceFile {
  SourceFile(std::string file_name, std::string file_text, int line);
  SourceFile(const SourceFile&) = delete;
  SourceFile& operator=(const SourceFile&) = delete;
  ~SourceFile() = default;

  std::string name;  ///< As the compiler sees it.
  std::string text;
  int including_line;  ///< For a header, the line of the user's file that brings it in.
  std::vector<CppToken> tokens;
  std::vector<CppToken> directives;
  std::vector<CppDeclaration> declarations;
  /// Its #include lines that the compiler must not see as they are, each with what it sees instead.
  std::vector<std::pair<std::string_view, std::string>> includes;
};

struct Macro {
  std::vector<CppToken> body;
  bool has_parameters = false;
  std::string_view directive;
};

/// Reads a file of CUDA or C++. Throws InputError for any other kind, so that a scene cannot show other
/// files.
std::string read_source_file(const std::filesystem::path& path);
/// The headers of its own folder that a CUDA file includes. There are none for any other kind of file.
std::vector<std::filesystem::path> headers_of(const std::filesystem::path& path);

class Source {
 public:
  static constexpr std::size_t max_bytes = 2'000'000;

  /// `file` is empty if the text has no folder. Throws InputError if it is too long.
  Source(std::string text, const std::filesystem::path& file);
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  ~Source() = default;

  /// The user's own file is the first.
  std::deque<SourceFile> files;
  std::map<std::string_view, Macro> macros;
  std::map<std::filesystem::path, std::string> stamps;  ///< Those of the headers, found or not.
  std::vector<Diagnostic> diagnostics;                  ///< About its #include lines.
  bool has_large_header = false;                        ///< One of CUDA's that takes a second to compile.

  [[nodiscard]] const std::string& text() const { return text_; }
  /// The line of the user's file that stands for a line of the file that the compiler names; or 0.
  [[nodiscard]] int user_line(std::string_view file, int line) const;
  /// Whether the tokens have that word, or a macro that leads to it.
  [[nodiscard]] bool has_word(CppTokens tokens, std::string_view word, int depth = 0) const;
  /// Those of the user's own file, and last an entry for all the others.
  [[nodiscard]] std::vector<FunctionLines> function_lines() const;

 private:
  void follow_include(SourceFile& file, const CppToken& directive, const std::filesystem::path& folder);

  std::string text_;  ///< As it was given.
  std::filesystem::path folder_;
  std::size_t bytes_ = 0;
};

struct DeviceCode {
  /// Each file's name and text, with host code blanked out. Every line keeps its number.
  std::vector<std::pair<std::string, std::string>> files;
  std::vector<std::string> defines;  ///< As NAME=VALUE, for the names that the source does not define.
  std::set<int> host_lines;          ///< The lines of the user's own file of which nothing is left.
};

/// `defines` replace the values of the source's own macros and constants. `wanted` has names that a launch
/// uses.
DeviceCode device_code_of(const Source& source, const std::map<std::string, double>& defines,
                          std::string_view wanted);

}  // namespace warpglass::kernel_lab
