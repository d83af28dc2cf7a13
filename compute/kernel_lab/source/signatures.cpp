// Reads declarators from tokens, and follows the source's typedefs, structs and constants.
#include "compute/kernel_lab/source/signatures.h"

#include <algorithm>

#include "compute/base/error.h"
#include "compute/base/text.h"
#include "compute/kernel_lab/source/host_code.h"

namespace warpglass::kernel_lab {
namespace {

constexpr int max_nesting = 6;
constexpr std::size_t max_members = 256;

bool is_qualifier(std::string_view word) {
  constexpr auto qualifiers = std::to_array<std::string_view>(
      {"const", "volatile", "__restrict__", "__restrict", "struct", "static", "constexpr", "extern",
       "typedef", "std", "__shared__", "__constant__", "__device__", "__grid_constant__", "inline"});
  return std::ranges::count(qualifiers, word) > 0;
}

bool is_part_of_type(std::string_view word) {
  constexpr auto words =
      std::to_array<std::string_view>({"int", "char", "long", "short", "unsigned", "float", "double"});
  return std::ranges::count(words, word) > 0;
}

template <class Test>
const CppDeclaration* find_declaration(const Source& source, std::string_view name, const Test& test) {
  for (const SourceFile& file : source.files) {
    for (const CppDeclaration& each : file.declarations) {
      if (std::ranges::count(each.names, name) > 0 && test(each)) return &each;
    }
  }
  return nullptr;
}

/// What follows the = of a declaration, without the semicolon.
CppTokens initialiser_of(const CppDeclaration& declaration) {
  const std::vector<CppTokens> sides =
      split_tokens(declaration.tokens.first(declaration.tokens.size() - 1), "=");
  return sides.size() == 2 ? sides.back() : CppTokens{};
}

std::size_t size_of(const Member& member) { return member.is_pointer ? 8 : size_of(member.type); }

bool add_members(const Source& source, const Declarator& declared, int depth, std::vector<Member>& members);

bool add_struct(const Source& source, const CppDeclaration& type, int depth, std::vector<Member>& members) {
  for (const CppDeclaration& each : split_declarations(type.body)) {
    if (each.kind == CppDeclaration::Kind::function || mentions(each.head, "static") ||
        each.tokens.size() < 3)
      continue;
    for (const Declarator& member : declarators_of(each.tokens.first(each.tokens.size() - 1))) {
      const bool is_array = !member.sizes.empty();
      const double count =
          is_array ? value_in(source, "(" + joined(member.sizes, ")*(") + ")").value_or(0) : 1;
      if (count < 1 || count > max_members) return false;
      for (int i = 0; i < count; ++i) {
        if (!add_members(source, member, depth + 1, members)) return false;
      }
    }
  }
  return true;
}

bool add_members(const Source& source, const Declarator& declared, int depth, std::vector<Member>& members) {
  if (depth > max_nesting || members.size() > max_members || declared.type.empty()) return false;
  const auto add = [&](Type type, std::size_t count) {
    Member member{declared.name, type, declared.is_pointer};
    const std::size_t alignment =
        size_of(member) * (count == 3 ? 1 : std::min<std::size_t>(count, 16 / size_of(member)));
    const std::size_t end = members.empty() ? 0 : members.back().offset + size_of(members.back());
    member.offset = (end + alignment - 1) / alignment * alignment;
    for (std::size_t i = 0; i < count; ++i, member.offset += size_of(member)) members.push_back(member);
    return true;
  };
  const std::string& name = declared.type;
  if (declared.is_pointer) return add(scalar_type(name).value_or(Type::f32), 1);
  if (const std::optional<Type> type = scalar_type(name)) return add(*type, 1);
  if (name == "dim3") return add(Type::u32, 3);
  if (name == "curandState" || name == "curandState_t") return add(Type::u32, 12);
  if (const std::optional<Type> type = scalar_type(name.substr(0, name.size() - 1));
      type && name.back() > '0' && name.back() < '5')
    return add(*type, name.back() - '0');
  const auto add_as = [&](CppTokens tokens) {
    Declarator other = declarator_of(tokens);
    other.name = declared.name;
    return add_members(source, other, depth + 1, members);
  };
  if (const auto macro = source.macros.find(name); macro != source.macros.end())
    return add_as(macro->second.body);
  const CppDeclaration* found = find_declaration(source, name, [](const CppDeclaration& each) {
    return !each.body.empty() ? each.kind == CppDeclaration::Kind::type
                              : mentions(each.head, "typedef") || mentions(each.head, "using");
  });
  if (found == nullptr) return false;
  if (mentions(found->head, "enum")) return add(Type::s32, 1);
  if (!found->body.empty()) return add_struct(source, *found, depth, members);
  return add_as(mentions(found->head, "using") ? initialiser_of(*found) : found->head);
}

}  // namespace

Declarator declarator_of(CppTokens tokens) {
  Declarator found;
  std::vector<std::string> words;
  for (std::size_t at = 0; at < tokens.size() && !found.has_default; ++at) {
    const CppToken& token = tokens[at];
    found.has_default = token == "=";
    found.is_const = found.is_const || (token == "const" && !found.is_pointer);
    found.is_pointer = found.is_pointer || token == "*";
    if (token == "[" || token == "<" || (token == "(" && at > 0 && tokens[at - 1] == "__align__")) {
      const std::size_t open = std::exchange(at, closing_bracket(tokens, at));
      if (token == "[") found.sizes.push_back(text_of(tokens.subspan(open + 1, at - open - 1)));
    } else if (token == "::" && !words.empty() && tokens[at - 1] == words.back()) {
      words.pop_back();
    } else if (token.kind == CppToken::Kind::word && !is_qualifier(token.text) && token != "__align__") {
      words.emplace_back(token == "class" ? "typename" : token.text);
    }
  }
  if (words.size() > 1 && !is_part_of_type(words.back())) {
    found.name = words.back();
    words.pop_back();
  }
  found.type = joined(words, " ");
  return found;
}

std::vector<Declarator> declarators_of(CppTokens tokens) {
  std::vector<Declarator> all;
  for (const CppTokens part : split_tokens(tokens, ",", true)) {
    Declarator& each = all.emplace_back(declarator_of(part));
    if (all.size() > 1) each.name = std::exchange(each.type, all.front().type);
  }
  return all;
}

std::vector<Declarator> shared_variables_of(const KernelSignature& kernel) {
  std::vector<Declarator> all;
  for (const CppTokens statement : split_tokens(kernel.body, ";")) {
    const auto start = std::ranges::find(statement, "__shared__", &CppToken::text);
    std::ranges::copy(declarators_of({start, statement.end()}), std::back_inserter(all));
  }
  return all;
}

std::vector<KernelSignature> kernels_of(const Source& source) {
  std::vector<KernelSignature> kernels;
  for (const SourceFile& file : source.files) {
    for (const CppDeclaration& each : file.declarations) {
      if (each.kind != CppDeclaration::Kind::function || (each.tokens.back() == ";" && each.body.empty()) ||
          !source.has_word(each.head, "__global__") || needs_pytorch(each))
        continue;
      KernelSignature& kernel = kernels.emplace_back(each.scope + std::string(each.names.front()));
      kernel.body = each.body;
      for (const CppTokens part : split_tokens(each.template_parameters, ",", true))
        kernel.template_parameters.push_back(declarator_of(part));
      for (const CppTokens part : split_tokens(each.parameters, ",", true)) {
        Declarator parameter = declarator_of(part);
        parameter.is_pointer = parameter.is_pointer || !parameter.sizes.empty();
        if (parameter.type != "void" || parameter.is_pointer) kernel.parameters.push_back(parameter);
      }
    }
  }
  return kernels;
}

std::optional<Type> scalar_type(std::string_view name) {
  using enum Type;
  static const std::map<std::string_view, Type> types{{"float", f32},
                                                      {"double", f64},
                                                      {"half", f16},
                                                      {"__half", f16},
                                                      {"__nv_bfloat16", bf16},
                                                      {"nv_bfloat16", bf16},
                                                      {"char", s8},
                                                      {"signed char", s8},
                                                      {"int8_t", s8},
                                                      {"unsigned char", u8},
                                                      {"uchar", u8},
                                                      {"uint8_t", u8},
                                                      {"bool", u8},
                                                      {"short", s16},
                                                      {"int16_t", s16},
                                                      {"unsigned short", u16},
                                                      {"ushort", u16},
                                                      {"uint16_t", u16},
                                                      {"int", s32},
                                                      {"int32_t", s32},
                                                      {"unsigned", u32},
                                                      {"unsigned int", u32},
                                                      {"uint", u32},
                                                      {"uint32_t", u32},
                                                      {"long", s64},
                                                      {"long long", s64},
                                                      {"longlong", s64},
                                                      {"int64_t", s64},
                                                      {"ptrdiff_t", s64},
                                                      {"unsigned long", u64},
                                                      {"unsigned long long", u64},
                                                      {"ulong", u64},
                                                      {"ulonglong", u64},
                                                      {"uint64_t", u64},
                                                      {"size_t", u64}};
  if (name.ends_with("long int") || name.ends_with("short int")) name.remove_suffix(4);
  const auto found = types.find(name);
  return found != types.end() ? std::optional(found->second) : std::nullopt;
}

std::vector<Member> members_of(const Source& source, const std::string& type) {
  std::vector<Member> members;
  return add_members(source, {.type = type}, 0, members) ? members : std::vector<Member>{};
}

std::size_t size_of(std::span<const Member> members) {
  std::size_t alignment = 1;
  for (const Member& each : members) alignment = std::max(alignment, size_of(each));
  return members.empty()
             ? 0
             : (members.back().offset + size_of(members.back()) + alignment - 1) / alignment * alignment;
}

std::string as_formula(CppTokens tokens) {
  std::string text;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    std::string word(tokens[at].text);
    if (word == "sizeof" && at + 3 < tokens.size()) {
      const std::size_t close = closing_bracket(tokens, at + 1);
      if (const auto type =
              close > at + 1 ? scalar_type(text_of(tokens.subspan(at + 2, close - at - 2))) : std::nullopt) {
        word = std::to_string(size_of(*type));
        at = close;
      }
    } else if (word.starts_with("0x")) {
      word = std::to_string(std::strtoull(word.c_str(), nullptr, 16));
    } else if (tokens[at].kind == CppToken::Kind::number) {
      word.erase(word.find_last_not_of("fFuUlL") + 1);
    } else if (word == "true" || word == "false") {
      word = word == "true" ? "1" : "0";
    }
    const bool is_apart = at + 1 < tokens.size() && tokens[at].text.end() != tokens[at + 1].text.begin();
    text += word + (is_apart ? " " : "");
  }
  return text;
}

}  // namespace warpglass::kernel_lab
