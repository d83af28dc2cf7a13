// Splits a C++ file into its declarations, well enough to tell device code from host code.
#pragma once

#include <set>

#include "compute/kernel_lab/source/cpp_tokens.h"

namespace warpglass::kernel_lab {

struct CppDeclaration {
  enum class Kind : std::uint8_t { function, type, other };

  Kind kind = Kind::other;
  std::string scope;  ///< Its namespaces, as in "a::b::".
  CppTokens tokens;
  CppTokens template_parameters;
  CppTokens head;        ///< What lies between its template parameters and its body or initial value.
  CppTokens parameters;  ///< A function's.
  CppTokens body;        ///< What lies between the braces of a function or a type.
  std::vector<std::string_view> names;
};

/// Whether a function takes or returns one of PyTorch's types, whose headers are left out.
bool needs_pytorch(const CppDeclaration& declaration);

/// `tokens` has no comments or directives. A use of one of `macros`, with its arguments, is a declaration by
/// itself. The declarations within namespaces and extern "C" blocks are returned in line with the others.
std::vector<CppDeclaration> split_declarations(CppTokens tokens,
                                               const std::set<std::string_view>& macros = {});

}  // namespace warpglass::kernel_lab
