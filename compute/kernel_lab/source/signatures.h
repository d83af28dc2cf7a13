// The kernels of a source with their parameters, and the layout of the types that those have.
#pragma once

#include "compute/kernel_lab/ptx/numbers.h"
#include "compute/kernel_lab/source/source.h"

namespace warpglass::kernel_lab {

/// A parameter, a member or a variable.
struct Declarator {
  std::string name;
  std::string type;  ///< With no qualifiers or stars, such as "unsigned int".
  bool is_pointer = false;
  bool is_const = false;
  bool has_default = false;
  std::vector<std::string> sizes;  ///< What stands in each pair of square brackets.
};
Declarator declarator_of(CppTokens tokens);

struct KernelSignature {
  std::string name;                             ///< With its namespaces.
  std::vector<Declarator> template_parameters;  ///< One that is a type has the type "typename".
  std::vector<Declarator> parameters;
  CppTokens body;
};
std::vector<KernelSignature> kernels_of(const Source& source);

/// The variables of a declaration such as `float a[4], b;`.
std::vector<Declarator> declarators_of(CppTokens tokens);
std::vector<Declarator> shared_variables_of(const KernelSignature& kernel);

/// The tracer's type for one of C's, such as "unsigned char" or "size_t".
std::optional<Type> scalar_type(std::string_view name);

/// A number or a pointer within a type.
struct Member {
  std::string name;
  Type type = Type::u64;  ///< For a pointer, what it points to.
  bool is_pointer = false;
  std::size_t offset = 0;
};

/// The members of a number, one of CUDA's vectors or a plain struct, with nested ones spelt out. It is empty
/// for a type that is not understood.
std::vector<Member> members_of(const Source& source, const std::string& type);

/// The bytes of the type that has those members.
std::size_t size_of(std::span<const Member> members);

/// C's way of writing numbers, as a formula: no suffixes, and sizeof worked out.
std::string as_formula(CppTokens tokens);

}  // namespace warpglass::kernel_lab
