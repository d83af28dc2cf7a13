// Follows #include lines. Headers of the file's own folder are read here, CUDA's are left to the compiler,
// and all others are left out.
#include "compute/kernel_lab/source/source.h"

#include <algorithm>

#include "compute/base/error.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass::kernel_lab {
namespace {

constexpr std::size_t max_files = 200;
constexpr std::string_view header_prefix = "own/";

bool has_source_extension(const std::filesystem::path& path) {
  constexpr std::array extensions{".cu",  ".cuh", ".h", ".hh", ".hpp", ".hxx",
                                  ".inl", ".inc", ".c", ".cc", ".cpp"};
  return std::ranges::count(extensions, lower_case(path.extension().string())) > 0;
}

bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [name](std::string_view start) { return name.starts_with(start); });
}

bool is_large_cuda_header(std::string_view name) {
  return starts_with_any(
      name, {"cooperative_groups", "cub/", "cuda/", "curand_kernel.h", "cuda_pipeline", "cuda_awbarrier"});
}

/// The compiler has the rest of CUDA's device functions built in.
bool is_device_header(std::string_view name) {
  return is_large_cuda_header(name) ||
         starts_with_any(name, {"cuda_fp", "cuda_bf16", "mma.h", "math_constants.h", "cuComplex.h", "nv/"});
}

}  // namespace

SourceFile::SourceFile(std::string file_name, std::string file_text, int line)
    : name(std::move(file_name)), text(std::move(file_text)), including_line(line) {
  // Code that is copied from slides has no-break spaces. Two plain ones keep every column where it is.
  for (std::size_t at = 0; (at = text.find("\u00A0", at)) != std::string::npos;) text.replace(at, 2, "  ");
  for (const CppToken& token : code_tokens(text))
    (token.kind == CppToken::Kind::directive ? directives : tokens).push_back(token);
}

std::string read_source_file(const std::filesystem::path& path) {
  if (!has_source_extension(path) || !has_source_extension(link_target(path)))
    throw InputError(excerpt(path.filename().string()) +
                     " is not a CUDA file. Its name should end in .cu or .cuh");
  return as_utf8(read_text(path, Source::max_bytes));
}

std::vector<std::filesystem::path> headers_of(const std::filesystem::path& path) {
  std::vector<std::filesystem::path> headers;
  try {
    const Source source(read_source_file(path), path);
    for (const auto& [header, stamp] : source.stamps) {
      if (std::error_code ignored; std::filesystem::is_regular_file(header, ignored))
        headers.push_back(header);
    }
  } catch (const InputError&) {
    return {};
  }
  return headers;
}

Source::Source(std::string text, const std::filesystem::path& file)
    : text_(std::move(text)),
      folder_(file.empty() ? "" : link_target(file.parent_path() / "any").parent_path()),
      bytes_(text_.size()) {
  if (bytes_ > max_bytes) throw InputError("the code is longer than the limit of 2 MB");
  files.emplace_back(std::string(main_file_name), text_, 0);
  std::set<std::string_view> whole_declarations;
  for (std::size_t i = 0; i < files.size(); ++i) {
    SourceFile& each = files[i];
    const std::filesystem::path folder =
        i == 0 ? folder_ : (folder_ / each.name.substr(header_prefix.size())).parent_path();
    for (const CppToken& directive : each.directives) {
      const std::vector<CppToken> words = code_tokens(directive.text.substr(1));
      if (words.size() > 1 && words[0] == "include") follow_include(each, directive, folder);
      if (words.size() < 2 || words[0] != "define") continue;
      const bool has_parameters =
          words.size() > 2 && words[2] == "(" && words[2].text.begin() == words[1].text.end();
      // Of the two definitions round an #ifdef __CUDACC__, the empty one is the host's.
      if (words.size() > 2 || !macros.contains(words[1].text))
        macros[words[1].text] = {{words.begin() + 2, words.end()}, has_parameters, directive.text};
      if (has_parameters && (words.back() == "}" || words.back() == ";"))
        whole_declarations.insert(words[1].text);
    }
  }
  for (SourceFile& each : files) each.declarations = split_declarations(each.tokens, whole_declarations);
}

void Source::follow_include(SourceFile& file, const CppToken& directive,
                            const std::filesystem::path& folder) {
  const std::string_view rest = trimmed(directive.text.substr(directive.text.find("include") + 7));
  // One that a macro names goes to the compiler, which can open nothing but CUDA's headers.
  if (!rest.starts_with('"') && !rest.starts_with('<')) return;
  const std::string name(rest.substr(1, rest.find(rest[0] == '<' ? '>' : '"', 1) - 1));
  const int line = file.including_line > 0 ? file.including_line : directive.line;
  const auto leave_out = [&](bool is_error, const std::string& why) {
    file.includes.emplace_back(directive.text, "");
    if (!why.empty()) diagnostics.push_back({line, 0, is_error, excerpt(name) + why});
  };
  constexpr const char* rule = "#include reaches only CUDA's headers and the file's own folder";
  if (name.starts_with('/')) return leave_out(true, formatted(" cannot be read: {}.", rule));
  const bool climbs = name.find("..") != std::string::npos;
  if (is_device_header(name) && !climbs) {
    has_large_header = has_large_header || is_large_cuda_header(name);
    return;
  }
  // These libraries are for the host, but their headers also bring in the 16-bit floats.
  if (starts_with_any(name, {"cublas", "cudnn", "cusparse", "torch/", "ATen/", "c10/"})) {
    const auto has = [this](const char* word) {
      return std::ranges::any_of(
          files, [word](const SourceFile& each) { return each.text.find(word) != std::string::npos; });
    };
    file.includes.emplace_back(directive.text, has("bfloat16")
                                                   ? "#include <cuda_bf16.h>"
                                                   : (has("half") ? "#include <cuda_fp16.h>" : ""));
    return;
  }
  const bool is_own = rest[0] == '"' || name.ends_with("_math.h");
  const std::filesystem::path path = folder_.empty() ? "" : link_target(folder / name);
  const std::filesystem::path relative = path.lexically_relative(folder_);
  if (folder_.empty() || relative.empty() || *relative.begin() == "..")
    return leave_out(false, is_own || climbs ? formatted(" is left out: {}.", rule) : "");
  if (!has_source_extension(path))
    return leave_out(false, is_own ? " is left out, since its name is not a header's." : "");
  const std::string own_name = std::string(header_prefix) + relative.string();
  if (std::ranges::count(files, own_name, &SourceFile::name) == 0) {
    std::error_code ignored;
    const bool exists = std::filesystem::is_regular_file(path, ignored);
    if (stamps.size() < max_files && (exists || is_own)) stamps[path] = file_stamp(path);
    if (!exists)
      return leave_out(false, is_own && !name.starts_with("cuda") ? " was not found, and is left out." : "");
    try {
      std::string text = read_source_file(path);
      bytes_ += text.size();
      if (bytes_ > max_bytes || files.size() == max_files)
        throw InputError("the code and its headers may have 2 MB in 200 files");
      files.emplace_back(own_name, std::move(text), line);
    } catch (const InputError& error) {
      return leave_out(true, formatted(" cannot be read: {}.", error.what()));
    }
  }
  file.includes.emplace_back(directive.text, formatted("#include \"{}\"", own_name));
}

int Source::user_line(std::string_view file, int line) const {
  for (auto each = files.rbegin(); each != files.rend(); ++each) {
    if (file == each->name || file.ends_with("/" + each->name))
      return each->including_line > 0 ? each->including_line : line;
  }
  return 0;
}

bool Source::has_word(CppTokens tokens, std::string_view word, int depth) const {
  constexpr int max_depth = 2;
  constexpr std::size_t max_body_tokens = 64;
  return std::ranges::any_of(tokens, [&](const CppToken& token) {
    if (token == word) return true;
    const auto macro = depth < max_depth ? macros.find(token.text) : macros.end();
    if (macro == macros.end()) return false;
    const CppTokens body = macro->second.body;
    return has_word(body.first(std::min(body.size(), max_body_tokens)), word, depth + 1);
  });
}

std::vector<FunctionLines> Source::function_lines() const {
  std::vector<FunctionLines> functions;
  for (const CppDeclaration& each : files.front().declarations) {
    const bool is_kernel = has_word(each.head, "__global__");
    if (each.body.empty() || (!is_kernel && !has_word(each.head, "__device__"))) continue;
    FunctionLines& lines =
        functions.emplace_back(is_kernel, each.tokens.front().line, each.tokens.back().line, 0, false);
    for (std::size_t at = 0; at < each.body.size(); ++at) {
      if (!has_word(each.body.subspan(at, 1), "return")) continue;
      if (lines.first_return == 0) lines.first_return = each.body[at].line;
      if (at > 0 && (each.body[at - 1] == ";" || each.body[at - 1] == "}")) lines.stores_before_return = true;
    }
  }
  const auto returns = [](const SourceFile& file) { return file.text.find("return") != std::string::npos; };
  functions.push_back({.first_return = std::ranges::any_of(files, returns) ? 1 : 0});
  return functions;
}

}  // namespace warpglass::kernel_lab
