// Leaves out host code. What is marked for the device stays, with the types and constants that it names.
#include <algorithm>
#include <cmath>

#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/kernel_lab/source/source.h"

namespace warpglass::kernel_lab {
namespace {

using Edit = std::pair<std::string_view, std::string>;

class DeviceCodeFinder {
 public:
  DeviceCodeFinder(const Source& source, std::string_view wanted) : source_(&source) {
    std::vector<const CppDeclaration*> roots;
    for (const SourceFile& file : source.files) {
      for (const CppDeclaration& each : file.declarations) {
        for (const std::string_view name : each.names) {
          if (may_be_kept(each)) declared_.emplace(name, &each);
        }
        if ((is_for_device(each) && !needs_pytorch(each)) || is_usable_namespace(each))
          roots.push_back(&each);
      }
    }
    for (const CppDeclaration* each : roots) keep(*each);
    note_words(code_tokens(wanted));
    while (!unvisited_.empty()) {
      const std::string_view word = unvisited_.back();
      unvisited_.pop_back();
      if (const auto macro = source.macros.find(word); macro != source.macros.end())
        note_words(macro->second.body);
      for (auto [each, end] = declared_.equal_range(word); each != end; ++each) keep(*each->second);
    }
  }

  void add_edits(const SourceFile& file, std::vector<Edit>& edits) const {
    for (const CppDeclaration& each : file.declarations) {
      if (!kept_.contains(&each)) {
        blank(each, edits);
      } else if (each.kind == CppDeclaration::Kind::type) {
        for (const CppDeclaration& member : split_declarations(each.body)) edit_function(member, edits);
      } else {
        edit_function(each, edits);
      }
    }
  }

 private:
  [[nodiscard]] bool is_for_device(const CppDeclaration& each) const {
    return std::ranges::any_of(
        std::array{"__global__", "__device__", "__constant__", "__shared__", "__managed__"},
        [&](const char* word) { return source_->has_word(each.head, word); });
  }

  /// A host function or variable never is, even if a kernel has a variable of the same name.
  static bool may_be_kept(const CppDeclaration& each) {
    if (each.kind == CppDeclaration::Kind::function) return mentions(each.head, "constexpr");
    const bool is_constant =
        mentions(each.head, "constexpr") || (mentions(each.head, "const") && !mentions(each.head, "*") &&
                                             !mentions(each.head, "std") && !mentions(each.head, "["));
    return each.kind == CppDeclaration::Kind::type || is_constant || mentions(each.head, "typedef") ||
           mentions(each.head, "using") || mentions(each.head, "namespace");
  }

  [[nodiscard]] bool is_usable_namespace(const CppDeclaration& each) const {
    if (each.head.size() < 3 || each.head[0] != "using" || each.head[1] != "namespace") return false;
    const std::string_view name = each.head[2].text;
    const auto defines_it = [&](const SourceFile& file) {
      return std::ranges::any_of(file.declarations,
                                 [&](const CppDeclaration& other) { return other.scope.starts_with(name); });
    };
    return std::ranges::count(
               std::array<std::string_view, 6>{"std", "cooperative_groups", "cg", "nvcuda", "cuda", "cub"},
               name) > 0 ||
           std::ranges::any_of(source_->files, defines_it);
  }

  void note_words(CppTokens tokens) {
    for (const CppToken& token : tokens) {
      if (token.kind == CppToken::Kind::word && seen_.insert(token.text).second)
        unvisited_.push_back(token.text);
    }
  }

  void keep(const CppDeclaration& each) {
    if (!kept_.insert(&each).second) return;
    if (each.kind != CppDeclaration::Kind::type || each.body.empty()) return note_words(each.tokens);
    note_words(each.template_parameters);
    note_words(each.head);
    for (const CppDeclaration& member : split_declarations(each.body)) {
      if (!is_host_function(member)) note_words(member.tokens);
    }
  }

  /// Token by token, so that any directives among them stay.
  static void blank(const CppDeclaration& each, std::vector<Edit>& edits) {
    for (const CppToken& token : each.tokens)
      edits.emplace_back(token.text, std::string(token.text.size(), ' '));
  }

  [[nodiscard]] bool is_host_function(const CppDeclaration& each) const {
    return each.kind == CppDeclaration::Kind::function && !is_for_device(each) &&
           !mentions(each.head, "constexpr") &&
           !(each.body.empty() && (mentions(each.tokens, "default") || mentions(each.tokens, "delete")));
  }

  /// A constexpr function may give a kernel's sizes, so it is made a device function.
  void edit_function(const CppDeclaration& each, std::vector<Edit>& edits) const {
    if (is_host_function(each)) return blank(each, edits);
    const auto mark = std::ranges::find(each.head, "constexpr", &CppToken::text);
    if (each.kind == CppDeclaration::Kind::function && !is_for_device(each) && mark != each.head.end())
      edits.emplace_back(mark->text, "__device__ constexpr");
  }

  const Source* source_;
  std::multimap<std::string_view, const CppDeclaration*> declared_;
  std::set<const CppDeclaration*> kept_;
  std::set<std::string_view> seen_;
  std::vector<std::string_view> unvisited_;
};

/// A float stays a float at a whole value, or a slider would turn its divisions into those of integers.
std::string literal_in_place_of(CppTokens old, double value) {
  const auto literal = std::ranges::find_if(old, is_float_literal);
  if (literal == old.end() && value == std::floor(value) && std::abs(value) < 1e18)
    return formatted("({:.0f})", value);
  const bool is_double =
      literal != old.end() ? !lower_case(literal->text).ends_with('f') : mentions(old, "double");
  return formatted("({:.17e}{})", value, is_double ? "" : "f");
}

/// Gives new values to the file's own macros and constants, and takes those names out of `unused`.
void redefine(const SourceFile& file, const std::map<std::string, double>& defines,
              std::map<std::string, double>& unused, std::vector<Edit>& edits) {
  for (const CppToken& directive : file.directives) {
    const std::vector<CppToken> words = code_tokens(directive.text.substr(1));
    const auto found =
        words.size() > 1 && words[0] == "define" ? defines.find(std::string(words[1].text)) : defines.end();
    if (found == defines.end()) continue;
    edits.emplace_back(directive.text,
                       formatted("#define {} {}", found->first, literal_in_place_of(words, found->second)));
    unused.erase(found->first);
  }
  for (const CppDeclaration& each : file.declarations) {
    const CppTokens value = each.tokens.subspan(std::min(each.head.size() + 1, each.tokens.size()));
    const auto found = each.head.empty() ? defines.end() : defines.find(std::string(each.head.back().text));
    if (found == defines.end() || value.size() < 2 || each.kind != CppDeclaration::Kind::other) continue;
    const CppTokens first = split_tokens(value.first(value.size() - 1), ",").front();
    if (first.empty()) continue;
    edits.emplace_back(
        std::string_view(first.front().text.begin(), first.back().text.end()),
        literal_in_place_of(each.tokens.first(each.head.size() + 1 + first.size()), found->second));
    unused.erase(found->first);
  }
}

/// Where two edits overlap, the first to be made counts.
std::string edited(std::string_view text, std::vector<Edit> edits) {
  std::ranges::stable_sort(edits, {}, [](const Edit& edit) { return edit.first.data(); });
  std::string result;
  const char* at = text.data();
  for (const auto& [old, replacement] : edits) {
    if (old.data() < at) continue;
    result.append(at, old.begin()).append(replacement).append(std::ranges::count(old, '\n'), '\n');
    at = old.data() + old.size();
  }
  return result.append(at, text.data() + text.size());
}

}  // namespace

DeviceCode device_code_of(const Source& source, const std::map<std::string, double>& defines,
                          std::string_view wanted) {
  const DeviceCodeFinder finder(source, wanted);
  std::map<std::string, double> unused = defines;
  DeviceCode code;
  for (const SourceFile& file : source.files) {
    std::vector<Edit> edits = file.includes;
    finder.add_edits(file, edits);
    redefine(file, defines, unused, edits);
    code.files.emplace_back(file.name, edited(file.text, std::move(edits)));
  }
  for (const CppToken& token : source.files.front().tokens) code.host_lines.insert(token.line);
  for (const CppToken& token : code_tokens(code.files.front().second)) code.host_lines.erase(token.line);
  for (const auto& [name, value] : unused)
    code.defines.push_back(formatted("{}={}", name, literal_in_place_of({}, value)));
  return code;
}

}  // namespace warpglass::kernel_lab
