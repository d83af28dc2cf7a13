// Evaluates C's arithmetic on numbers, macros, constants and the variables that a function has set so far.
#include "compute/kernel_lab/source/host_code.h"

#include <algorithm>
#include <cmath>

#include "compute/base/geometry.h"
#include "compute/base/text.h"

namespace warpglass::kernel_lab {
namespace {

struct Number {
  double value = 0;
  bool is_integer = true;
};

/// Thrown for anything that only a run would tell.
struct Unknown {};

CppTokens bracketed(CppTokens tokens, std::size_t open) {
  return tokens.subspan(open + 1, std::max(closing_bracket(tokens, open), open + 1) - open - 1);
}

class Evaluator {
 public:
  explicit Evaluator(const Source& source) : source_(&source) {}

  /// `before` has the statements of the function up to the expression.
  Number number(CppTokens tokens, CppTokens before) {
    budget_ -= 1 + std::ssize(tokens) / 16;
    if (tokens.empty() || budget_ < 0) throw Unknown();
    for (const std::string_view operators : {"<>", "+-", "*/%"}) {
      const std::size_t at = last_operator(tokens, operators);
      if (at == 0) continue;
      const char mark = tokens[at].text[0];
      const bool is_shift = operators == "<>";
      if (is_shift && (at + 1 == tokens.size() || tokens[at + 1] != tokens[at].text)) throw Unknown();
      return combined(number(tokens.first(at), before), mark,
                      number(tokens.subspan(at + (is_shift ? 2 : 1)), before));
    }
    if (tokens[0] == "-") return combined({}, '-', number(tokens.subspan(1), before));
    if (tokens.size() > 2 && tokens[0] == "std" && tokens[1] == "::")
      return number(tokens.subspan(2), before);
    if (tokens[0] == "(") {
      const CppTokens inner = bracketed(tokens, 0);
      if (inner.size() + 2 >= tokens.size()) return number(inner, before);
      return converted(number(tokens.subspan(inner.size() + 2), before), text_of(inner));
    }
    if (tokens.size() == 3 && tokens[1] == ".") {
      const std::size_t axis = std::string_view("xyz").find(tokens[2].text);
      if (axis > 2) throw Unknown();
      return {sizes(tokens.first(1), before).at(axis)};
    }
    if (tokens.size() > 1 && tokens[1] == "(") return call(tokens[0].text, bracketed(tokens, 1), before);
    if (tokens.size() > 1) throw Unknown();
    if (tokens[0].kind == CppToken::Kind::word) {
      const Definition found = definition_of(tokens[0].text, before);
      return converted(number(found.value, found.before), found.type);
    }
    const std::optional<double> value = parse_number(as_formula(tokens));
    if (!value) throw Unknown();
    return {*value, !is_float_literal(tokens[0])};
  }

  HostLaunch::Sizes sizes(CppTokens tokens, CppTokens before) {
    if (--budget_ < 0) throw Unknown();
    if (tokens.size() == 1 && tokens[0].kind == CppToken::Kind::word) {
      const Definition found = definition_of(tokens[0].text, before);
      return sizes(found.value, found.before);
    }
    if (tokens.size() > 2 && tokens[0] == "dim3") tokens = bracketed(tokens, 1);
    if (!tokens.empty() && tokens[0] == "{") tokens = bracketed(tokens, 0);
    const std::vector<CppTokens> parts = split_tokens(tokens, ",");
    if (parts.empty() || parts.size() > 3) throw Unknown();
    HostLaunch::Sizes found{1, 1, 1};
    for (std::size_t axis = 0; axis < parts.size(); ++axis) {
      found.at(axis) = std::floor(number(parts[axis], before).value);
      if (!Interval{1, 2e9}.contains(found.at(axis))) throw Unknown();
    }
    return found;
  }

  double allocated_bytes(CppTokens pointer, CppTokens before) {
    for (std::size_t at = before.size(); at-- > 1 && pointer.size() == 1;) {
      if (before[at] != "(" || (before[at - 1] != "cudaMalloc" && before[at - 1] != "cudaMallocManaged"))
        continue;
      const std::vector<CppTokens> arguments = split_tokens(bracketed(before, at), ",");
      if (arguments.size() > 1 && mentions(arguments[0], pointer[0].text))
        return number(arguments[1], before.first(at)).value;
    }
    throw Unknown();
  }

 private:
  struct Definition {
    CppTokens value;
    CppTokens before;
    std::string type;
  };

  /// The position of the last binary operator among `marks` that is in no brackets; or 0.
  static std::size_t last_operator(CppTokens tokens, std::string_view marks) {
    std::size_t last = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const bool follows_value =
          at > 0 && (tokens[at - 1].kind != CppToken::Kind::mark || tokens[at - 1] == ")");
      if (follows_value && tokens[at].kind == CppToken::Kind::mark &&
          marks.find(tokens[at].text) != std::string_view::npos)
        last = at;
      if (tokens[at] == "(") at = closing_bracket(tokens, at);
    }
    return last;
  }

  static Number combined(Number a, char mark, Number b) {
    const bool is_integer = a.is_integer && b.is_integer;
    switch (mark) {
      case '<': return {a.value * std::exp2(b.value)};
      case '>': return {std::floor(a.value / std::exp2(b.value))};
      case '+': return {a.value + b.value, is_integer};
      case '-': return {a.value - b.value, is_integer};
      case '*': return {a.value * b.value, is_integer};
      case '%': return {std::fmod(a.value, b.value)};
      default: return {is_integer ? std::trunc(a.value / b.value) : a.value / b.value, is_integer};
    }
  }

  static Number converted(Number given, const std::string& type_name) {
    const std::optional<Type> type = scalar_type(type_name);
    if (!type) return given;
    return is_float(*type) ? Number{given.value, false} : Number{std::trunc(given.value)};
  }

  Number call(std::string_view name, CppTokens inner, CppTokens before) {
    if (name == "sizeof") {
      const std::size_t bytes = size_of(members_of(*source_, text_of(inner)));
      if (bytes == 0) throw Unknown();
      return {static_cast<double>(bytes)};
    }
    std::vector<Number> given;
    for (const CppTokens part : split_tokens(inner, ",")) given.push_back(number(part, before));
    const std::string lower = lower_case(name);
    if (given.size() == 1 && lower.starts_with("ceil")) return {std::ceil(given[0].value), false};
    if (given.size() == 1 && scalar_type(name)) return converted(given[0], std::string(name));
    if (given.size() != 2) throw Unknown();
    if (lower.ends_with("min")) return std::ranges::min(given, {}, &Number::value);
    if (lower.ends_with("max")) return std::ranges::max(given, {}, &Number::value);
    // Every course has a cdiv, a CEIL_DIV or an iDivUp.
    if (lower.find("div") == std::string::npos) throw Unknown();
    return {std::ceil(given[0].value / given[1].value)};
  }

  /// The last `name = …` among the tokens, or `dim3 name(…)`.
  static std::optional<Definition> assignment_to(std::string_view name, CppTokens tokens) {
    for (std::size_t next = tokens.size(); next-- > 1;) {
      if (tokens[next - 1] != name) continue;
      const std::string type(next > 1 ? tokens[next - 2].text : "");
      if ((type == "dim3" || type == ",") && (tokens[next] == "(" || tokens[next] == "{"))
        return Definition{bracketed(tokens, next), tokens.first(next - 1)};
      if (tokens[next] != "=" || type == "." || type == ">" || next + 1 == tokens.size() ||
          tokens[next + 1] == "=")
        continue;
      std::size_t end = next + 1;
      for (; end < tokens.size() && tokens[end] != ";" && tokens[end] != ","; ++end) {
        if (tokens[end] == "(" || tokens[end] == "{")
          end = std::min(closing_bracket(tokens, end), tokens.size() - 1);
      }
      return Definition{tokens.subspan(next + 1, end - next - 1), tokens.first(next - 1), type};
    }
    return std::nullopt;
  }

  [[nodiscard]] Definition definition_of(std::string_view name, CppTokens before) const {
    if (const auto macro = source_->macros.find(name); macro != source_->macros.end())
      return {macro->second.body, before};
    if (const std::optional<Definition> local = assignment_to(name, before)) return *local;
    for (const SourceFile& file : source_->files) {
      for (const CppDeclaration& each : file.declarations) {
        if (each.kind != CppDeclaration::Kind::other || std::ranges::count(each.names, name) == 0) continue;
        if (const std::optional<Definition> global = assignment_to(name, each.tokens)) return *global;
      }
    }
    throw Unknown();
  }

  const Source* source_;
  std::ptrdiff_t budget_ = 400;  ///< It keeps names that refer to each other from taking for ever.
};

template <class Work>
auto if_known(const Source& source, const Work& work) {
  Evaluator evaluator(source);
  using Result = std::optional<decltype(work(evaluator))>;
  try {
    return Result(work(evaluator));
  } catch (const Unknown&) {
    return Result();
  }
}

std::optional<double> value_after(const Source& source, CppTokens tokens, CppTokens before) {
  const std::optional<Number> found =
      if_known(source, [&](Evaluator& evaluator) { return evaluator.number(tokens, before); });
  return found && std::isfinite(found->value) ? std::optional(found->value) : std::nullopt;
}

bool is_tripled(CppTokens tokens, std::size_t at, std::string_view mark) {
  return at + 2 < tokens.size() && tokens[at] == mark && tokens[at + 1] == mark && tokens[at + 2] == mark;
}

/// Reads what follows a kernel's name, if that is a launch.
std::optional<HostLaunch> read_launch(const Source& source, CppTokens rest, CppTokens before) {
  constexpr std::size_t max_tokens = 400;
  rest = rest.first(std::min(rest.size(), max_tokens));
  std::size_t open = 0;
  if (!rest.empty() && rest[0] == "<" && !is_tripled(rest, 0, "<")) open = closing_bracket(rest, 0) + 1;
  if (!is_tripled(rest, open, "<")) return std::nullopt;
  std::size_t close = open;
  while (close + 3 < rest.size() && !(is_tripled(rest, close, ">") && rest[close + 3] == "(")) ++close;
  if (close + 3 >= rest.size()) return std::nullopt;
  const std::vector<CppTokens> configuration = split_tokens(rest.subspan(open + 3, close - open - 3), ",");
  if (configuration.size() < 2) return std::nullopt;

  HostLaunch found;
  for (const CppTokens part : split_tokens(open > 0 ? bracketed(rest, 0) : CppTokens(), ",", true))
    found.template_arguments.push_back(value_after(source, part, before));
  found.grid =
      if_known(source, [&](Evaluator& evaluator) { return evaluator.sizes(configuration[0], before); });
  found.block =
      if_known(source, [&](Evaluator& evaluator) { return evaluator.sizes(configuration[1], before); });
  if (configuration.size() > 2) found.shared_bytes = value_after(source, configuration[2], before);
  for (const CppTokens part : split_tokens(bracketed(rest, close + 3), ",")) {
    const bool has_offset = part.size() > 2 && part[1] == "+";
    const CppTokens pointer = has_offset ? part.first(1) : part;
    found.arguments.emplace_back(
        value_after(source, part, before),
        if_known(source, [&](Evaluator& evaluator) { return evaluator.allocated_bytes(pointer, before); }),
        has_offset ? value_after(source, part.subspan(2), before).value_or(0) : 0);
  }
  return found;
}

}  // namespace

std::optional<double> value_in(const Source& source, std::string_view expression) {
  return value_after(source, code_tokens(expression), {});
}

HostLaunch host_launch_of(const Source& source, const KernelSignature& kernel) {
  const std::string name = kernel.name.substr(kernel.name.rfind(':') + 1);
  std::optional<HostLaunch> found;
  for (const CppDeclaration& each : source.files.front().declarations) {
    for (std::size_t at = 0; at < each.body.size() && !found; ++at) {
      if (each.body[at] == name) found = read_launch(source, each.body.subspan(at + 1), each.body.first(at));
    }
  }
  HostLaunch launch = found.value_or(HostLaunch{});
  launch.template_arguments.resize(kernel.template_parameters.size());
  launch.arguments.resize(kernel.parameters.size());
  return launch;
}

}  // namespace warpglass::kernel_lab
