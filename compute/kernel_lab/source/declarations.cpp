// Finds where each declaration ends and what it names, from its brackets and a few keywords.
#include "compute/kernel_lab/source/declarations.h"

#include <algorithm>

namespace warpglass::kernel_lab {
namespace {

bool is_any(const CppToken& token, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, token.text) != words.end();
}

/// Whether the brackets after this word belong to it, and not to a function.
bool is_attribute(const CppToken& token) {
  return is_any(token, {"__launch_bounds__", "__align__", "__attribute__", "alignas", "decltype",
                        "__maxnreg__", "__cluster_dims__", "__declspec", "noexcept"});
}

CppTokens inside(CppTokens tokens, std::size_t open, std::size_t close) {
  return tokens.subspan(open + 1, close - open - 1);
}

class DeclarationReader {
 public:
  explicit DeclarationReader(CppTokens tokens) : tokens_(tokens) {}

  CppDeclaration read() && {
    if (is(0, "template") && is(1, "<")) {
      start_ = closing_bracket(tokens_, 1);
      found_.template_parameters = inside(tokens_, 1, start_);
      start_ = std::min(start_ + 1, tokens_.size());
    }
    std::size_t at = start_;
    for (bool is_over = false; at < tokens_.size() && !is_over && !is(at, "}"); ++at) is_over = take(at);
    found_.tokens = tokens_.first(std::min(at, tokens_.size()));
    end_head(found_.tokens.size());
    if (found_.kind == CppDeclaration::Kind::function) found_.names = {function_name_};
    return std::move(found_);
  }

 private:
  [[nodiscard]] bool is(std::size_t at, std::string_view text) const {
    return at < tokens_.size() && tokens_[at] == text;
  }

  void end_head(std::size_t at) {
    if (!std::exchange(head_is_over_, true)) found_.head = tokens_.subspan(start_, at - start_);
  }

  void take_parentheses(std::size_t open, std::size_t close) {
    if (head_is_over_ || found_.kind == CppDeclaration::Kind::function || open == start_ ||
        is_attribute(tokens_[open - 1]))
      return;
    if (is(open + 1, "*") && open + 2 < close) {
      found_.names.push_back(tokens_[open + 2].text);  // A pointer to a function.
      return end_head(open);
    }
    found_.kind = CppDeclaration::Kind::function;
    found_.parameters = inside(tokens_, open, close);
    if (function_name_.empty()) function_name_ = tokens_[open - 1].text;
  }

  /// Takes the token at `at`, and all within it if it is a bracket. Returns whether the declaration ends
  /// there.
  bool take(std::size_t& at) {
    const CppToken& token = tokens_[at];
    if (token == "operator") {
      function_name_ = token.text;
      for (at += is(at + 1, "(") ? 2 : 0; at + 1 < tokens_.size() && !is(at + 1, "(") && !is(at + 1, ";");)
        ++at;
      return false;
    }
    if (is_any(token, {"struct", "class", "union", "enum"}) && found_.kind == CppDeclaration::Kind::other)
      found_.kind = CppDeclaration::Kind::type;
    if (token.kind == CppToken::Kind::word && at + 1 < tokens_.size() && !is_attribute(token) &&
        is_any(tokens_[at + 1], {"=", ";", ",", "[", "{", ":", "<", "("}))
      found_.names.push_back(token.text);
    if (token == "=") end_head(at);
    if (!is_any(token, {"(", "[", "{"})) return token == ";";
    const std::size_t open = std::exchange(at, closing_bracket(tokens_, at));
    if (token == "(") take_parentheses(open, at);
    if (token != "{" || (head_is_over_ && found_.kind != CppDeclaration::Kind::function)) return false;
    end_head(open);
    found_.body = inside(tokens_, open, at);
    if (mentions(found_.head, "enum")) {
      for (const CppToken& each : found_.body) found_.names.push_back(each.text);
    }
    // Braces that are followed by more belong to a constructor's initialisers.
    return found_.kind == CppDeclaration::Kind::function && !is(at + 1, ",") && !is(at + 1, "{") &&
           !is(at + 1, ";");
  }

  CppTokens tokens_;
  CppDeclaration found_;
  std::size_t start_ = 0;
  std::string_view function_name_;
  bool head_is_over_ = false;
};

/// The length of what opens a namespace or an extern "C" block, with its brace; or 0.
std::size_t scope_opening(CppTokens tokens) {
  if (tokens.size() > 2 && tokens[0] == "extern" && tokens[1].kind == CppToken::Kind::literal &&
      tokens[2] == "{")
    return 3;
  if (tokens[0] != "namespace") return 0;
  const auto end =
      std::ranges::find_if(tokens, [](const CppToken& token) { return is_any(token, {"{", "=", ";"}); });
  return end != tokens.end() && *end == "{" ? end - tokens.begin() + 1 : 0;
}

}  // namespace

bool needs_pytorch(const CppDeclaration& declaration) {
  const auto opens_its_scope = [](const CppToken& name, const CppToken& next) {
    return is_any(name, {"torch", "at", "c10"}) && next == "::";
  };
  return std::ranges::adjacent_find(declaration.head, opens_its_scope) != declaration.head.end();
}

std::vector<CppDeclaration> split_declarations(CppTokens tokens, const std::set<std::string_view>& macros) {
  constexpr std::size_t max_scopes = 64;
  std::vector<CppDeclaration> declarations;
  std::vector<std::string> scopes{""};
  while (!tokens.empty()) {
    std::size_t length = 1;
    if (tokens[0] == "}") {
      if (scopes.size() > 1) scopes.pop_back();
    } else if (tokens.size() > 1 && is_any(tokens[0], {"public", "private", "protected"}) &&
               tokens[1] == ":") {
      length = 2;
    } else if (const std::size_t opening = scope_opening(tokens); opening > 0 && scopes.size() < max_scopes) {
      const bool is_named = tokens[0] == "namespace" && opening > 2;
      scopes.push_back(scopes.back() + (is_named ? text_of(tokens.subspan(1, opening - 2)) + "::" : ""));
      length = opening;
    } else if (macros.contains(tokens[0].text) && tokens.size() > 1 && tokens[1] == "(") {
      length = std::min(closing_bracket(tokens, 1) + 1, tokens.size());
      declarations.push_back({.tokens = tokens.first(length), .head = tokens.first(length)});
    } else {
      CppDeclaration& found = declarations.emplace_back(DeclarationReader(tokens).read());
      found.scope = scopes.back();
      length = std::max<std::size_t>(found.tokens.size(), 1);
    }
    tokens = tokens.subspan(length);
  }
  return declarations;
}

}  // namespace warpglass::kernel_lab
