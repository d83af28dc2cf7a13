// Reads the lines of `buffers`, `swap` and `expect`, and evaluates their formulas a few hundred elements at a
// time.
#include "compute/kernel_lab/buffers.h"

#include <cmath>
#include <cstring>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/interruption.h"
#include "compute/base/text.h"
#include "compute/formula/evaluator.h"
#include "compute/kernel_lab/source/signatures.h"

namespace warpglass::kernel_lab {
namespace {

constexpr std::size_t max_buffers = 32;
constexpr double max_elements = 1 << 28;

/// Splits a line at its first =.
std::pair<std::string_view, std::string_view> sides_of(std::string_view line) {
  const std::size_t equals = std::min(line.find('='), line.size());
  return {trimmed(line.substr(0, equals)), trimmed(line.substr(std::min(equals + 1, line.size())))};
}

std::vector<std::string> words_of(std::string_view line) {
  std::vector<std::string> words;
  for (const CppToken& token : code_tokens(line)) {
    if (token.kind == CppToken::Kind::word) words.emplace_back(token.text);
  }
  return words;
}

/// A grid from a file is stretched over the buffer's last two indices.
Formula formula_for(const BufferInfo& buffer, std::string_view text, const Definitions& definitions) {
  static const std::vector<std::string> variables{"x", "y", "z", "t"};
  const auto width = static_cast<double>(buffer.shape.back());
  const double height =
      buffer.shape.size() > 1 ? static_cast<double>(buffer.shape[buffer.shape.size() - 2]) : 1;
  return {text, variables, definitions.over({{-0.5, width - 0.5}, {-0.5, height - 0.5}})};
}

BufferInfo read_buffer(std::string_view declaration, const Definitions& definitions) {
  const Declarator declared = declarator_of(code_tokens(declaration));
  const auto is_plain = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  if (declared.name.empty() || declared.is_pointer || declared.sizes.size() > 3 ||
      !std::ranges::all_of(declared.name, is_plain))
    throw InputError("expected a type, a name and up to three sizes, such as float a[n][n], but got " +
                     excerpt(declaration));
  const std::optional<Type> type = scalar_type(declared.type);
  if (!type || type == Type::bf16) {
    throw InputError(formatted(
        "{} has the type {}. A buffer is float, double, half, int, unsigned, long, ulong, short, ushort, "
        "char or uchar, and can be passed to any kind of pointer",
        declared.name, excerpt(declared.type)));
  }
  BufferInfo buffer{declared.name, *type};
  double elements = 1;
  for (const std::string& text : declared.sizes) {
    const double size = rounded_down(evaluate_constant(as_formula(code_tokens(text)), definitions));
    if (!(size >= 1))
      throw InputError(formatted("a size of {} is {}, and must be at least 1", buffer.name, size));
    elements *= size;
    if (elements > max_elements)
      throw InputError(formatted("{} has more than the limit of 2²⁸ elements", buffer.name));
    buffer.shape.push_back(static_cast<std::size_t>(size));
  }
  if (buffer.shape.empty()) buffer.shape = {1};
  return buffer;
}

/// An integer wraps round, as it does in C.
Word word_for(double value, Type type) {
  if (is_float(type)) return word_of(value, type);
  const double whole = rounded_down(value);
  return word_of(whole, whole < 0 ? Type::s64 : Type::u64);
}

std::array<double, 4> variables_at(const BufferInfo& buffer, std::size_t element, double time) {
  std::array<double, 4> variables{0, 0, 0, time};
  for (std::size_t axis = 0; axis < buffer.shape.size(); ++axis) {
    const std::size_t size = buffer.shape[buffer.shape.size() - 1 - axis];
    variables.at(axis) = static_cast<double>(element % size);
    element /= size;
  }
  return variables;
}

bool has_only_whole_numbers(const ByteVector& bytes, Type type) {
  for (std::size_t i = 0; is_float(type) && i < bytes.size() / size_of(type); ++i) {
    if (const long double value = value_of(element_at(bytes, type, i), type); std::floor(value) < value)
      return false;
  }
  return true;
}

}  // namespace

double rounded_down(double value) { return std::floor(value + 1e-9); }

Buffers::Buffers(const KernelSettings& settings, const Definitions& definitions) {
  with_error_key("buffers", [&] {
    for (const std::string& line : entries_of(settings.buffers)) {
      if (infos.size() == max_buffers)
        throw InputError(formatted("a scene may have {} buffers", max_buffers));
      const auto [declaration, formula] = sides_of(line);
      const BufferInfo buffer = read_buffer(declaration, definitions);
      if (std::ranges::count(infos, buffer.name, &BufferInfo::name) > 0)
        throw InputError("two buffers are named " + buffer.name);
      initial_values.push_back(
          {infos.size(), formula_for(buffer, formula.empty() ? "0" : formula, definitions)});
      infos.push_back(buffer);
    }
  });
  with_error_key("swap", [&] {
    for (const std::string& line : entries_of(settings.swap)) {
      const std::vector<std::string> names = words_of(line);
      if (names.size() != 2) throw InputError("expected the names of two buffers, but got " + excerpt(line));
      const auto [a, b] =
          swaps.emplace_back(index_of_buffer(infos, names[0]), index_of_buffer(infos, names[1]));
      if (infos[a].type != infos[b].type || infos[a].shape != infos[b].shape)
        throw InputError(formatted("{} and {} must have the same type and sizes", names[0], names[1]));
    }
  });
}

double Buffers::bytes() const {
  double total = 0;
  for (const BufferInfo& buffer : infos) total += static_cast<double>(buffer.bytes());
  return total;
}

Contents Buffers::filled() const {
  Contents contents;
  for (const auto& [buffer, formula] : initial_values)
    contents.buffers.push_back(std::make_shared<ByteVector>(values_of(infos[buffer], formula, 0)));
  return contents;
}

bool Buffers::starts_like(const Buffers& other) const {
  const auto is_same_node = [](const Formula::Node& a, const Formula::Node& b) {
    return std::tie(a.operation, a.operands, a.index, a.value) ==
           std::tie(b.operation, b.operands, b.index, b.value);
  };
  const auto is_same = [&](const BufferFormula& a, const BufferFormula& b) {
    return std::ranges::equal(a.formula.nodes(), b.formula.nodes(), is_same_node);
  };
  return infos == other.infos && std::ranges::equal(initial_values, other.initial_values, is_same);
}

std::vector<std::string> buffer_names(const Values& parameters) {
  const auto entries = [&](const char* key) {
    return entries_of(parameters.contains(key) ? parameters.at(key).typed() : "");
  };
  std::vector<std::string> names;
  std::string result;
  for (const std::string& line : entries("buffers")) {
    const auto [declaration, formula] = sides_of(line);
    const std::string name = declarator_of(code_tokens(declaration)).name;
    if (name.empty() || names.size() == max_buffers ||
        std::ranges::any_of(name, [](char letter) { return letter < 0; }))
      continue;
    names.push_back(name);
    if (formula.empty()) result = name;
  }
  for (const char* key : {"expect", "swap"}) {
    const std::vector<std::string> lines = entries(key);
    if (!lines.empty() && !words_of(lines.front()).empty()) result = words_of(lines.front()).front();
  }
  std::ranges::stable_partition(names, [&](const std::string& name) { return name == result; });
  return names;
}

std::size_t index_of_buffer(std::span<const BufferInfo> buffers, std::string_view name) {
  std::vector<std::string> names;
  for (const BufferInfo& buffer : buffers) {
    if (buffer.name == name) return names.size();
    names.push_back(buffer.name);
  }
  throw InputError("there is no buffer " + excerpt(name) + (names.empty() ? "" : suggestion(name, names)));
}

std::vector<BufferFormula> read_assignments(std::string_view text, std::span<const BufferInfo> buffers,
                                            const Definitions& definitions) {
  std::vector<BufferFormula> assignments;
  for (const std::string& line : entries_of(text)) {
    const auto [name, formula] = sides_of(line);
    if (formula.empty()) throw InputError("expected a buffer, = and a formula, but got " + excerpt(line));
    if (assignments.size() == max_buffers) throw InputError(formatted("it may have {} lines", max_buffers));
    const std::size_t buffer = index_of_buffer(buffers, name);
    assignments.push_back({buffer, formula_for(buffers[buffer], formula, definitions)});
  }
  return assignments;
}

ByteVector values_of(const BufferInfo& buffer, const Formula& formula, double time) {
  constexpr std::size_t lanes = Evaluator<double>::max_lanes;
  const std::size_t count = buffer.count();
  const std::size_t size = size_of(buffer.type);
  const auto width = static_cast<double>(buffer.shape.back());
  ByteVector bytes(buffer.bytes());
  Evaluator<double> evaluator(formula);
  evaluator.set(3, time);
  std::array<std::array<double, lanes>, 3> indices{};
  std::array<double, 4> at{};
  for (std::size_t first = 0; first < count; first += lanes) {
    if (first % (1024 * lanes) == 0) throw_if_cancelled();
    const std::size_t taken = std::min(lanes, count - first);
    for (std::size_t lane = 0; lane < taken; ++lane) {
      for (int axis = 0; axis < 3; ++axis) indices[axis][lane] = at[axis];
      if (++at[0] == width) at = variables_at(buffer, first + lane + 1, time);
    }
    for (int axis = 0; axis < 3; ++axis)
      evaluator.set(axis, std::span<const double>(indices[axis]).first(taken));
    const std::span<const double> values = evaluator.run();
    for (std::size_t lane = 0; lane < taken; ++lane) {
      const Word word = word_for(values[lane], buffer.type);
      std::memcpy(&bytes[(first + lane) * size], &word, size);
    }
  }
  return bytes;
}

void assign(ByteVector& bytes, const BufferInfo& buffer, std::size_t element, const Formula& formula,
            double time) {
  const Word word = word_for(formula(variables_at(buffer, element, time)), buffer.type);
  std::memcpy(&bytes[element * size_of(buffer.type)], &word, size_of(buffer.type));
}

Check::Check(std::size_t index, std::span<const BufferInfo> buffers, const Contents& contents,
             std::shared_ptr<const ByteVector> wanted, double tolerance)
    : buffer(index), expected(std::move(wanted)), is_wrong(buffers[index].count()) {
  const ByteVector& found = *contents.buffers[index];
  if (found == *expected) return;
  const Type type = buffers[index].type;
  const auto value_at = [type](const ByteVector& bytes, std::size_t i) {
    return value_of(element_at(bytes, type, i), type);
  };
  const bool is_given = tolerance > 0;
  if (!is_given) tolerance = type == Type::f64 ? 1e-9 : (type == Type::f32 ? 1e-4 : 1e-2);
  // A value near zero may be what is left of much larger terms, so it is judged by the largest in its buffer
  // too.
  long double largest = 0;
  for (std::size_t i = 0; i < is_wrong.size(); ++i) {
    if (const long double size = std::abs(value_at(*expected, i)); std::isfinite(size))
      largest = std::max(largest, size);
  }
  const long double exact_below = type == Type::f64 ? 0x1p53 : (type == Type::f32 ? 0x1p23 : 0x1p10);
  // Floats hold small whole numbers exactly. If no buffer has any other, rounding is not why two differ.
  bool are_whole = largest < exact_below && has_only_whole_numbers(*expected, type);
  for (std::size_t i = 0; i < buffers.size(); ++i)
    are_whole = are_whole && has_only_whole_numbers(*contents.buffers[i], buffers[i].type);
  const bool is_exact = !is_given && (!is_float(type) || are_whole);
  for (std::size_t i = 0; i < is_wrong.size(); ++i) {
    const long double a = value_at(found, i);
    const long double b = value_at(*expected, i);
    if (a == b || (std::isnan(a) && std::isnan(b))) continue;
    if (!is_exact && std::isfinite(b) && std::abs(a - b) <= tolerance * (std::abs(b) + 0.01 * largest))
      continue;
    is_wrong[i] = true;
    if (wrong_count++ == 0) std::tie(first_wrong, first_found) = std::pair(i, element_at(found, type, i));
  }
}

Size picture_size(const BufferInfo& buffer) {
  constexpr std::size_t max_side = 8192;
  const std::size_t count = buffer.count();
  std::size_t width = buffer.shape.back();
  // A short last index usually counts the parts of a pixel or a vector.
  if (buffer.shape.size() == 3 && width <= 4) width *= buffer.shape[1];
  if (buffer.shape.size() == 1 || width > max_side || count / width > max_side)
    width = std::min(
        count,
        std::max<std::size_t>(lane_count, std::bit_floor(static_cast<std::size_t>(1.4 * std::sqrt(count)))));
  return {static_cast<int>(width), static_cast<int>((count + width - 1) / width)};
}

std::optional<std::pair<std::size_t, std::size_t>> element_named(std::span<const BufferInfo> buffers,
                                                                 std::string_view name) {
  const Declarator named = declarator_of(code_tokens(name));
  const auto buffer = std::ranges::find(buffers, named.type, &BufferInfo::name);
  if (buffer == buffers.end() || named.sizes.size() != buffer->shape.size()) return std::nullopt;
  std::size_t element = 0;
  for (std::size_t axis = 0; axis < named.sizes.size(); ++axis) {
    const double index = parse_number(named.sizes[axis]).value_or(-1);
    if (!Interval{0, static_cast<double>(buffer->shape[axis] - 1)}.contains(index)) return std::nullopt;
    element = element * buffer->shape[axis] + static_cast<std::size_t>(index);
  }
  return std::pair(buffer - buffers.begin(), element);
}

std::string value_text(Word word, Type type) {
  if (is_float(type))
    return formatted("{:.{}g}", static_cast<double>(value_of(word, type)), type == Type::f64 ? 12 : 7);
  return is_signed(type) ? std::to_string(static_cast<std::int64_t>(extended(word, type)))
                         : std::to_string(extended(word, type));
}

}  // namespace warpglass::kernel_lab
