// A recursive-descent parser, with one function for each level of precedence, loosest first. Each returns the
// index of the node that it has parsed.
#include "compute/formula/parser.h"

#include <algorithm>
#include <charconv>
#include <numbers>
#include <optional>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/formula/graph.h"

namespace warpglass {
namespace {

using NamedOperation = std::pair<std::string_view, Operation>;
constexpr std::array functions{
    NamedOperation{"sin", Operation::sin},     NamedOperation{"cos", Operation::cos},
    NamedOperation{"tan", Operation::tan},     NamedOperation{"asin", Operation::asin},
    NamedOperation{"acos", Operation::acos},   NamedOperation{"atan", Operation::atan},
    NamedOperation{"atan2", Operation::atan2}, NamedOperation{"sinh", Operation::sinh},
    NamedOperation{"cosh", Operation::cosh},   NamedOperation{"tanh", Operation::tanh},
    NamedOperation{"exp", Operation::exp},     NamedOperation{"log", Operation::log},
    NamedOperation{"sqrt", Operation::sqrt},   NamedOperation{"abs", Operation::abs},
    NamedOperation{"floor", Operation::floor}, NamedOperation{"min", Operation::min},
    NamedOperation{"max", Operation::max},     NamedOperation{"pow", Operation::pow},
    NamedOperation{"hypot", Operation::hypot}};
/// These give way to a scene's own constant, formula, file or axis of the same name.
constexpr std::array unreserved_functions{
    NamedOperation{"log10", Operation::log10}, NamedOperation{"log2", Operation::log2},
    NamedOperation{"erf", Operation::erf},     NamedOperation{"ceil", Operation::ceil},
    NamedOperation{"round", Operation::round}, NamedOperation{"sign", Operation::sign},
    NamedOperation{"mod", Operation::mod},     NamedOperation{"clamp", Operation::clamp}};

constexpr int max_nesting = 200;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_name_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_' ||
         is_digit(letter);
}

std::optional<Operation> find_function(std::span<const NamedOperation> among, std::string_view name) {
  const auto found = std::ranges::find(among, name, &NamedOperation::first);
  return found == among.end() ? std::nullopt : std::optional(found->second);
}

/// What a formula shares with the sub-formulas that it calls.
struct Scope {
  std::span<const std::string> variables;
  const Definitions* definitions;
  FormulaGraph graph;
  /// The node of each sub-formula that has been met. It is empty while that one is being parsed.
  std::map<std::string, std::optional<int>, std::less<>> sub_formulas;
  int depth = 0;
};

class Parser {
 public:
  Parser(std::string_view text, Scope& scope, Syntax syntax = Syntax::expression)
      : text_(text), scope_(&scope), graph_(&scope.graph), syntax_(syntax) {}

  int whole_formula() {
    if (at_end()) throw InputError("the formula is empty");
    int result = conditional();
    if (syntax_ == Syntax::equation && accept("=")) {
      result = graph_->apply(Operation::subtract, result, sum());
      if (!at_end() && std::string_view("=<>&|").find(next()) != std::string_view::npos)
        fail(one_equation_only);
    }
    if (at_end()) return result;
    if (next() == ')') fail("this ')' closes nothing");
    if (next() == '=') fail("write == to compare");
    if (next() == ',') fail("unexpected ','; decimals take a point");
    fail(is_name_letter(next()) || next() == '(' ? "an operator such as * is missing"
                                                 : "unexpected character");
  }

 private:
  /// Counts nesting, so that no formula can overflow the stack.
  int nested(int (Parser::*rule)()) {
    if (++scope_->depth > max_nesting) fail(formatted("nested over {} deep", max_nesting));
    const int result = (this->*rule)();
    --scope_->depth;
    return result;
  }

  int conditional() {
    const int condition = logical_or();
    if (!accept("?")) return condition;
    const int if_true = nested(&Parser::conditional);
    expect(":");
    return graph_->apply(Operation::select, condition, if_true, nested(&Parser::conditional));
  }

  /// A left-to-right chain of `operand`s joined by any of `operators`.
  int chain(int (Parser::*operand)(), std::initializer_list<NamedOperation> operators) {
    int left = (this->*operand)();
    while (true) {
      const auto* found =
          std::ranges::find_if(operators, [this](const NamedOperation& each) { return accept(each.first); });
      if (found == operators.end()) return left;
      left = graph_->apply(found->second, left, (this->*operand)());
    }
  }

  int logical_or() { return chain(&Parser::logical_and, {{"||", Operation::logical_or}}); }
  int logical_and() { return chain(&Parser::equality, {{"&&", Operation::logical_and}}); }
  int equality() {
    return chain(&Parser::comparison, {{"==", Operation::equal}, {"!=", Operation::not_equal}});
  }
  int sum() { return chain(&Parser::product, {{"+", Operation::add}, {"-", Operation::subtract}}); }
  int product() { return chain(&Parser::unary, {{"*", Operation::multiply}, {"/", Operation::divide}}); }

  int comparison() {
    const int left = sum();
    const bool greater = next() == '>';
    if (!accept("<") && !accept(">")) return left;
    const Operation operation = accept("=") ? Operation::less_equal : Operation::less;
    const int right = sum();
    // C would compare the first answer, 0 or 1, with the third term, which nobody means.
    if (next() == '<' || next() == '>') fail("comparisons do not chain: write a < x && x < b");
    return graph_->apply(operation, greater ? right : left, greater ? left : right);
  }

  int unary() {
    if (accept("-")) return graph_->apply(Operation::negate, nested(&Parser::unary));
    if (accept("!")) return graph_->apply(Operation::logical_not, nested(&Parser::unary));
    if (accept("+")) return nested(&Parser::unary);
    const int base = primary();
    if (const std::optional<double> exponent = superscript())
      return graph_->apply(Operation::pow, base, graph_->number(*exponent));
    return accept("^") || accept("**") ? graph_->apply(Operation::pow, base, nested(&Parser::unary)) : base;
  }

  std::optional<double> superscript() {
    static constexpr std::array digits{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    std::optional<double> value;
    while (true) {
      const auto* digit = std::ranges::find_if(digits, [this](const char* each) { return accept(each); });
      if (digit == digits.end()) return value;
      value = 10 * value.value_or(0) + static_cast<double>(digit - digits.begin());
    }
  }

  int primary() {
    if (accept("(")) {
      const int inner = nested(&Parser::conditional);
      expect(")");
      return inner;
    }
    if (is_digit(next()) || next() == '.') return number();
    if (!is_name_letter(next())) fail("expected a number, a name or '('");
    const std::size_t start = position_;
    while (position_ < text_.size() && is_name_letter(text_[position_])) ++position_;
    const std::string_view word = text_.substr(start, position_ - start);
    std::optional<Operation> function = find_function(functions, word);
    if (!function && next() == '(' && !scope_->definitions->defines(word) &&
        std::ranges::count(scope_->variables, word) == 0)
      function = find_function(unreserved_functions, word);
    return function ? call(word, *function, start) : name(word, start);
  }

  int number() {
    double value = 0;
    const auto [end, error] = std::from_chars(text_.begin() + position_, text_.end(), value);
    if (error != std::errc())
      fail(error == std::errc::invalid_argument ? "expected a number" : "number out of range");
    position_ = end - text_.begin();
    return graph_->number(value);
  }

  /// Parses arguments up to the closing bracket. The opening bracket has been read.
  std::vector<int> argument_list() {
    std::vector<int> arguments{nested(&Parser::conditional)};
    while (accept(",")) arguments.push_back(nested(&Parser::conditional));
    expect(")");
    return arguments;
  }

  int call(std::string_view word, Operation operation, std::size_t start) {
    expect("(");
    const std::vector<int> arguments = argument_list();
    const std::size_t wanted = operand_count(operation);
    const bool takes_more =
        operation == Operation::min || operation == Operation::max || operation == Operation::hypot;
    if (arguments.size() < wanted || (arguments.size() > wanted && !takes_more)) {
      position_ = start;
      fail(formatted("{} takes {} argument{}, not {}", word, wanted, wanted == 1 ? "" : "s",
                     arguments.size()));
    }
    int result =
        graph_->apply(operation, arguments[0], wanted > 1 ? arguments[1] : 0, wanted > 2 ? arguments[2] : 0);
    for (const int argument : std::span(arguments).subspan(wanted))
      result = graph_->apply(operation, result, argument);
    return result;
  }

  int name(std::string_view word, std::size_t start) {
    const auto& [constants, formulas, files, region, start_time] = *scope_->definitions;
    const auto variable = std::ranges::find(scope_->variables, word);
    if (variable != scope_->variables.end()) {
      if (!scope_->definitions->defines(word))
        return graph_->variable(static_cast<int>(variable - scope_->variables.begin()));
      position_ = start;
      fail(excerpt(word) + " is a variable here, so the scene may not define it too");
    }
    if (const auto found = std::ranges::find(constants, word, &Constant::name); found != constants.end()) {
      return graph_->constant(static_cast<int>(found - constants.begin()), found->value);
    }
    if (const auto found = std::ranges::find(formulas, word, &SubFormula::name); found != formulas.end()) {
      return sub_formula(*found, start);
    }
    if (const auto found = std::ranges::find(files, word, &DataFile::name); found != files.end()) {
      return file(*found, static_cast<int>(found - files.begin()), start);
    }
    if (word == "pi") return graph_->number(std::numbers::pi);
    if (word == "e") return graph_->number(std::numbers::e);
    unknown(word, start);
  }

  /// A grid's bare name stands for name(x, y), and a series' for name(t).
  int file(const DataFile& data, int index, std::size_t start) {
    const bool is_grid = data.kind == DataFile::Kind::grid;
    std::vector<int> arguments;
    if (accept("(")) {
      arguments = argument_list();
    } else {
      for (const std::string_view usual : is_grid ? std::vector{"x", "y"} : std::vector{"t"}) {
        const auto variable = std::ranges::find(scope_->variables, usual);
        if (variable != scope_->variables.end())
          arguments.push_back(graph_->variable(static_cast<int>(variable - scope_->variables.begin())));
      }
    }
    if (arguments.size() != (is_grid ? 2 : 1)) {
      position_ = start;
      fail(is_grid ? formatted("the grid {0} needs a place here: write {0}(a, b) for its x and y", data.name)
                   : formatted("the series {0} needs a time here: write {0}(a) for its t", data.name));
    }
    return is_grid ? graph_->look_up(Operation::grid, index, arguments[0], arguments[1])
                   : graph_->look_up(Operation::series, index, arguments[0]);
  }

  int sub_formula(const SubFormula& formula, std::size_t start) {
    const auto [entry, first_use] = scope_->sub_formulas.try_emplace(formula.name);
    if (const std::optional<int> node = entry->second) return *node;
    if (!first_use) {
      position_ = start;
      fail(excerpt(formula.name) + " is defined in terms of itself");
    }
    const int node = with_error_key("formulas." + formula.name, [&] {
      return Parser(formula.text, *scope_).nested(&Parser::whole_formula);
    });
    entry->second = node;
    return node;
  }

  [[noreturn]] void unknown(std::string_view word, std::size_t start) {
    std::vector<std::string> known;
    const bool called = next() == '(';
    if (called) {
      for (const NamedOperation& function : functions) known.emplace_back(function.first);
      for (const NamedOperation& function : unreserved_functions) known.emplace_back(function.first);
    } else {
      known.assign(scope_->variables.begin(), scope_->variables.end());
      for (const Constant& constant : scope_->definitions->constants) known.push_back(constant.name);
      for (const SubFormula& formula : scope_->definitions->formulas) known.push_back(formula.name);
      known.insert(known.end(), {"pi", "e"});
    }
    for (const DataFile& data : scope_->definitions->files) known.push_back(data.name);
    position_ = start;
    fail((called ? "unknown function " : "unknown name ") + excerpt(word) + suggestion(word, known), !called);
  }

  /// Skips blanks, and returns the next character, or zero at the end.
  char next() {
    position_ = std::min(text_.find_first_not_of(" \t\r\n", position_), text_.size());
    return position_ < text_.size() ? text_[position_] : '\0';
  }
  bool at_end() { return next() == '\0' && position_ == text_.size(); }

  bool accept(std::string_view token) {
    if (at_end()) return false;
    // A formula that is pasted from a page has typeset signs.
    if (!text_.substr(position_).starts_with(token))
      return (token == "-" && (accept("−") || accept("–"))) ||
             (token == "*" && (accept("·") || accept("⋅") || accept("×")));
    position_ += token.size();
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail(formatted("expected '{}'", token));
  }

  [[noreturn]] void fail(const std::string& cause, bool is_unknown_name = false) {
    const std::string where = at_end() ? "the end of " + excerpt(text_) : excerpt(text_.substr(position_));
    const std::string_view rest = text_.substr(position_);
    const std::size_t word = std::ranges::find_if_not(rest, is_name_letter) - rest.begin();
    throw InputError(
        {}, formatted("column {}, at {}: {}", position_ + 1, where, cause),
        FormulaFault{std::string(text_), position_, std::max<std::size_t>(word, 1), cause, is_unknown_name});
  }

  std::string_view text_;
  std::size_t position_ = 0;
  Scope* scope_;
  FormulaGraph* graph_;
  Syntax syntax_;
};

}  // namespace

std::vector<Formula::Node> parse_formula(std::string_view text, std::span<const std::string> variables,
                                         const Definitions& definitions, Syntax syntax) {
  Scope scope{.variables = variables, .definitions = &definitions};
  const int result = Parser(text, scope, syntax).whole_formula();
  return scope.graph.nodes_for(syntax == Syntax::equation ? scope.graph.level_function(result) : result);
}

void check_formula_name(const std::string& name) {
  if (name.empty() || is_digit(name.front()) || !std::ranges::all_of(name, is_name_letter)) {
    throw InputError("a name has only letters, digits and '_', and does not start with a digit");
  }
  if (find_function(functions, name) || name == "pi" || name == "e" || name == "x" || name == "y") {
    throw InputError(excerpt(name) + " already has a meaning in formulas; choose another name");
  }
}

}  // namespace warpglass
